"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 400;
// An acorn-like builder: one Node constructor, fields added per kind; then a generic clone and walk.
function Node(pos) { this.type = ""; this.start = pos; this.end = 0; }
let pos = 0, made = 0;
const start = () => { made++; return new Node(pos++); };
function finish(n, t) { n.type = t; n.end = pos++; return n; }
const builders = [
  d => { const n = start(); n.test = gen(d - 1); n.consequent = gen(d - 1); n.alternate = gen(d - 1); return finish(n, 'If'); },
  d => { const n = start(); n.test = gen(d - 1); n.body = gen(d - 1); return finish(n, 'While'); },
  d => { const n = start(); n.left = gen(d - 1); n.right = gen(d - 1); return finish(n, 'Binary'); },
  d => { const n = start(); n.argument = gen(d - 1); return finish(n, 'Unary'); },
  d => { const n = start(); n.callee = gen(d - 1); n.arg = gen(d - 1); return finish(n, 'Call'); },
  d => { const n = start(); n.object = gen(d - 1); n.property = gen(d - 1); return finish(n, 'Member'); },
  d => { const n = start(); n.target = gen(d - 1); n.value = gen(d - 1); return finish(n, 'Assign'); },
  d => { const n = start(); n.result = gen(d - 1); return finish(n, 'Return'); },
  d => { const n = start(); n.init = gen(d - 1); n.update = gen(d - 1); n.body = gen(d - 1); return finish(n, 'For'); },
  d => { const n = start(); n.block = gen(d - 1); n.handler = gen(d - 1); return finish(n, 'Try'); },
  d => { const n = start(); n.param = gen(d - 1); n.body = gen(d - 1); return finish(n, 'Arrow'); },
  d => { const n = start(); n.promise = gen(d - 1); return finish(n, 'Await'); },
  d => { const n = start(); n.source = gen(d - 1); return finish(n, 'Spread'); },
  d => { const n = start(); n.superClass = gen(d - 1); n.members = gen(d - 1); return finish(n, 'Class'); },
  d => { const n = start(); n.discriminant = gen(d - 1); n.cases = gen(d - 1); return finish(n, 'Switch'); },
  d => { const n = start(); n.error = gen(d - 1); return finish(n, 'Throw'); },
  d => { const n = start(); n.label = gen(d - 1); n.body = gen(d - 1); return finish(n, 'Label'); },
  d => { const n = start(); n.tag = gen(d - 1); n.quasi = gen(d - 1); return finish(n, 'Tagged'); },
  d => { const n = start(); n.key = gen(d - 1); n.value = gen(d - 1); return finish(n, 'Pair'); },
  d => { const n = start(); n.specifier = gen(d - 1); return finish(n, 'Import'); },
  d => { const n = start(); n.ctor = gen(d - 1); n.arg = gen(d - 1); return finish(n, 'New'); },
  d => { const n = start(); n.yielded = gen(d - 1); return finish(n, 'Yield'); },
  d => { const n = start(); n.id = gen(d - 1); n.init = gen(d - 1); return finish(n, 'Decl'); },
  d => { const n = start(); n.first = gen(d - 1); n.rest = gen(d - 1); return finish(n, 'Seq'); },
];
function gen(d) { if (d > 0) return builders[rnd(builders.length)](d); const n = start(); if (rnd(2)) { n.name = "v"; return finish(n, "Id"); } n.raw = "1"; n.number = 1; return finish(n, "Lit"); }
function clone(n) { const c = new Node(0); for (const k in n) { const v = n[k]; c[k] = v instanceof Node ? clone(v) : v; } return c; }
function walk(n, depth) { let c = 1; for (const k of Object.keys(n)) if (n[k] instanceof Node) c += walk(n[k], depth + 1); n.depth = depth; n.size = c; return c; }
let total = 0;
for (let r = 0; r < N; r++) { made = 0; const t = gen(8); check(walk(clone(t), 0) === made && t.end - t.start === 2 * made - 1, "size"); total += made; }
console.log(total);
