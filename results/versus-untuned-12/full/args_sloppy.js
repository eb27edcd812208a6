const ROUNDS = 160;
// Old-style option handling: mapped arguments, with fewer and more actuals than formals.
function range(start, stop, step) {
  if (arguments.length < 2) { stop = start; start = 0; }
  if (arguments.length < 3) step = 1;
  var s = 0;
  for (var i = start; i < stop; i += step) s += i;
  return s + arguments[0] + (arguments[1] === undefined ? 7 : arguments[1]) + (arguments[2] | 0);
}
function clampAll(lo, hi) {
  if (lo > hi) { var t = lo; lo = hi; hi = t; }
  var s = 0;
  for (var i = 2; i < arguments.length; i++) s += Math.min(arguments[1], Math.max(arguments[0], arguments[i]));
  arguments[0] = s;
  return lo + (hi | 0);
}
function extend(target, a, b, c, d) {
  target = target || {};
  d = 3;
  for (var i = 1; i < arguments.length; i++) { var o = arguments[i]; if (o && o.v) target.v = (target.v | 0) + o.v; }
  return (target.v | 0) + d;
}
function sum() { var s = 0; for (var i = 0; i < arguments.length; i++) s += arguments[i] | 0; return s; }
function forward(a, b, c) { a = (a | 0) + 1; c = 9; return sum.apply(null, arguments) + c; }
function captured(a, b) { var bump = function () { a = (a | 0) + 2; b = 5; }; bump(); return (arguments[0] | 0) * 3 + (arguments[1] | 0); }
function unmap(a, b) { delete arguments[0]; a = 4; arguments[1] = 6; return (arguments[0] | 0) + a + (b | 0); }
function Point(x, y, z) { if (arguments.length < 3) z = 0; x = x | 0; this.n = sum.apply(this, arguments) + z; }
var h = 0;
function mix(v) { h = (Math.imul(h, 31) + v) | 0; }
function round(r) {
  for (var i = 0; i < 200; i++) {
    mix(range(i & 7)); mix(range(1, i & 15)); mix(range(0, 12, 3, i));
    mix(clampAll(9, 2, i, r, 5, 1)); mix(clampAll(i)); mix(clampAll());
    mix(extend(null, {v: i})); mix(extend({v: 1}, null, {v: r}, {}, {v: 8}, {v: 2}, {v: i}));
    mix(forward()); mix(forward(i, 2)); mix(forward(i, 2, 3, 4, r));
    mix(captured(i)); mix(captured(i, r, 1)); mix(new Point(i, r).n);
    if (i % 16 == 0) { mix(unmap(i)); mix(unmap(i, r, 2)); }
  }
}
for (var r = 0; r < ROUNDS; r++) round(r);
print("args_sloppy", h);
