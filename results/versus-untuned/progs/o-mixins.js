"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 150;
// Game entities made of class mixins, with fields, private fields and accessors.
const M = [
  B => class extends B { vx = 1; vy = 0.5; tick() { super.tick(); this.x += this.vx; this.y += this.vy; } },
  B => class extends B { #hp = 100; get hp() { return this.#hp; } set hp(v) { this.#hp = v; } tick() { super.tick(); this.hp -= 1; } },
  B => class extends B { frame = 0; sheet = "a"; tick() { super.tick(); this.frame = (this.frame + 1) & 7; } },
  B => class extends B { bag = []; gold = 0; tick() { super.tick(); this.gold += 2; } },
  B => class extends B { state = "idle"; target = null; tick() { super.tick(); this.state = this.age & 1 ? "seek" : "idle"; } }];
class Entity { x = 0; y = 0; age = 0; constructor(id) { this.id = id; } tick() { this.age++; } }
const types = Array.from({length: 32}, (_, m) => M.reduce((B, f, i) => m >> i & 1 ? f(B) : B, Entity));
let total = 0;
for (let r = 0; r < N; r++) { const es = []; for (let i = 0; i < 320; i++) es.push(new types[i & 31](i));
  for (let t = 0; t < 4; t++) for (const e of es) e.tick();
  let s = 0; for (const e of es) s += e.x + (e.hp ?? 0) + (e.gold ?? 0) + e.age;
  check(s === 160 * (4 + 96 + 8) + 1280, "state"); total += s; }
console.log(total);
