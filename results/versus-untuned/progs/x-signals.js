"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 80000;
// A spreadsheet of closures: signals, memoised formulas and bound listeners.
let current = null, runs = 0;
function signal(v) { const subs = []; return [() => { if (current && !subs.includes(current)) subs.push(current); return v; }, x => { v = x; for (const s of subs) s(); }]; }
function computed(f) { let stale = true, v; const subs = [], mark = () => { if (!stale) { stale = true; subs.forEach(s => s()); } };
  return () => { if (current && !subs.includes(current)) subs.push(current); if (stale) { const p = current; current = mark; try { v = f(); runs++; } finally { current = p; } stale = false; } return v; }; }
const add = (...xs) => xs.reduce((a, b) => a + b, 0), cells = Array.from({length: 256}, () => signal(0)), plain = new Array(256).fill(0);
let layer = cells.map(c => c[0]); while (layer.length > 1) { const l = layer; layer = Array.from({length: l.length / 4}, (_, i) => { const part = l.slice(4 * i, 4 * i + 4); return computed(() => add(...part.map(f => f()))); }); }
const log = {n: 0, on(k, v) { this.n = (this.n + k * v) % 1000003; }}, listener = log.on.bind(log, 3); let want = 0;
for (let r = 0; r < N; r++) { const i = rnd(256), v = rnd(1000); want += v - plain[i]; plain[i] = v; cells[i][1](v); check(layer[0]() === want, "total"); listener(want); }
console.log(log.n, runs);
