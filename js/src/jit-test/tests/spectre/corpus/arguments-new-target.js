// `new.target`, which follows the arguments only in a call that constructs
// tiers: ion
// upstream: gap

function access(a) {
  const target = new.target;
  return target === undefined ? 0 : target.x;
}
access.x = 1;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(typeof (n % 2 ? new access(n) : access(n)), n % 2 ? 'object' : 'number');
}
