// Call whose arguments are copied by a loop
// tiers: baseline
// upstream: gap
// callee: last

function access(callee) {
  return callee(1, 2, 3, 4, 5, 6, 7, 11);
}

function last(a, b, c, d, e, f, g, h) {
  return h & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(last), 'odd');
}
