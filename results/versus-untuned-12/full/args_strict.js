const ROUNDS = 240;
"use strict";
// An event emitter and a formatter.
function Emitter() { this.on = {}; }
Emitter.prototype.add = function (n, f) { (this.on[n] || (this.on[n] = [])).push(f); };
Emitter.prototype.emit = function (n) {
  const rest = Array.prototype.slice.call(arguments, 1);
  for (const f of this.on[n]) f.apply(this, rest);
};
function fmt(t, first) { first = 0; let s = t; for (let i = 1; i < arguments.length; i++) s += ":" + arguments[i]; return s; }
function max(a, b, c) { a = -1; return Math.max(a, ...arguments); }
function last(a, b, c, d) { b = 1; return arguments.length ? arguments[arguments.length - 1] + b : 0; }
let h = 0;
const mix = v => { h = (Math.imul(h, 33) + v) | 0; };
const e = new Emitter();
e.add("a", function (x, y) { x = 0; mix(arguments[0] + (y | 0) + arguments.length); });
e.add("a", function () { mix(last.apply(null, arguments)); });
e.add("b", (...v) => mix(v.length));
function round(r) { for (let i = 0; i < 300; i++) {
  e.emit("a", i); e.emit("a", i, r, 3); e.emit("b");
  mix(fmt("k", i, r & 15).length); mix(max(i, 7)); mix(max(1, 2, r, 4, i)); mix(last()); mix(last(1, 2, 3, 4, i));
} }
for (let r = 0; r < ROUNDS; r++) round(r);
print("args_strict", h);
