// Bound arguments of a built-in that is inlined
// tiers: baseline ion
// upstream: gap

function access(callee) {
  return callee() & 1 ? 'odd' : 'even';
}

const many = Math.max.bind(null, 0, 0, 0, 1), few = Math.max.bind(null, [2]);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(many), 'odd');
}
assertEq(access(few), 'even');
