// Bound arguments that lie in an array of their own, in Ion
// tiers: ion
// upstream: gap

function access(callee) {
  return callee();
}

function target(a, b, c, d, e, f) {
  return f & 1 ? 'odd' : 'even';
}

// Up to three bound arguments lie in the object itself, the first of them where the array would be.
const many = target.bind(null, 0, 0, 0, 0, 0, 1), few = target.bind(null, [2]);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(many), 'odd');
}
assertEq(access(few), 'even');
