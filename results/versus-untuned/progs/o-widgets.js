"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 65;
// A UI toolkit: 48 widget classes over three shared base constructors.
class Emitter { constructor() { this.listeners = null; this.muted = false; } }
class View extends Emitter {
  constructor(id) { super(); this.id = id; this.parent = null; this.children = []; this.x = 0; this.y = 0; this.w = 0; this.h = 0; this.dirty = true; }
  add(c) { c.parent = this; this.children.push(c); }
  own() { return 1; }
  layout(x, y) { this.x = x; this.y = y; let h = this.own(); for (const c of this.children) h += c.layout(x + 2, y + h); this.h = h; this.w = 800 - x; this.dirty = false; return h; }
}
class Control extends View { constructor(id) { super(id); this.enabled = true; this.tabIndex = id & 15; this.label = "ok"; } }
const kinds = Array.from({length: 48}, (_, k) => class extends (k % 3 ? Control : View) {
  constructor(id) { super(id); this.kind = k; if (k & 1) this.value = id * 0.5; if (k & 2) this.icon = "i"; if (k & 4) this.style = {pad: k}; }
  own() { return 1 + this.kind % 5; } });
let total = 0;
for (let r = 0; r < N; r++) { const all = [new View(0)]; let want = 1;
  for (let i = 1; i < 1000; i++) { const k = rnd(48), v = new kinds[k](i); all[rnd(all.length)].add(v); all.push(v); want += 1 + k % 5; }
  check(all[0].layout(0, 0) === want && all.every(v => !v.dirty), "layout"); total += all[999].y; }
console.log(total);
