// A variable of a scope with more slots than fit in its object
// tiers: baseline
// upstream: gap

function access(value) {
  var a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, last = value;
  const keep = () => [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, last];
  return last & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(13), 'odd');
}
