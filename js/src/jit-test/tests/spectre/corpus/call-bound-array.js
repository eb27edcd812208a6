// Bound arguments that are too many for the object itself
// tiers: baseline
// upstream: gap
// callee: last

function access(callee) {
  return callee();
}

function last(a, b, c, d, e, f) {
  return (f ?? 11) & 1 ? 'odd' : 'even';
}

// The second has an empty array where the first has its six arguments.
const callees = [last.bind(null, 1, 2, 3, 4, 5, 11), last.bind(null, [])];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(callees[n % 2]), 'odd');
}
