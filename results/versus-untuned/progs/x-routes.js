"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 60;
// Dijkstra over Maps and Sets with a binary heap.
const g = new Map(), name = i => "stop" + i, V = 1500;
for (let i = 0; i < V; i++) g.set(name(i), new Map([[name((i + 1) % V), 50], [name(rnd(V)), 1 + rnd(99)], [name(rnd(V)), 1 + rnd(99)]]));
class Heap { a = []; push(x) { const a = this.a; let i = a.length; while (i && a[i - 1 >> 1].d > x.d) { a[i] = a[i - 1 >> 1]; i = i - 1 >> 1; } a[i] = x; }
  pop() { const a = this.a, top = a[0], x = a.pop(); let i = 0; if (!a.length) return top; for (let c; (c = 2 * i + 1) < a.length; i = c) { if (c + 1 < a.length && a[c + 1].d < a[c].d) c++; if (a[c].d >= x.d) break; a[i] = a[c]; } a[i] = x; return top; } }
let total = 0;
for (let r = 0; r < N; r++) { const dist = new Map([[name(r), 0]]), done = new Set(), q = new Heap(); q.push({v: name(r), d: 0});
  while (q.a.length) { const {v, d} = q.pop(); if (done.has(v)) continue; done.add(v); for (const [u, w] of g.get(v)) if (d + w < (dist.get(u) ?? Infinity)) { dist.set(u, d + w); q.push({v: u, d: d + w}); } }
  for (const [v, es] of g) { total += dist.get(v); es.forEach((w, u) => check(dist.get(u) <= dist.get(v) + w, "triangle")); } }
console.log(total);
