// Missing arguments, in a call with many targets
// tiers: ion
// upstream: gap

function access(callee) {
  return callee(11);
}

function wide(a, b, c, d, e, f) {
  return f ? 0 : 1;
}

const callees = [
  wide, a => 1, (a, b, c) => c ? 0 : 1, (a, b, c, d) => d ? 0 : 1, Math.sign,
  wide.bind(null, 1), wide.bind(null, 1, 2), (a, b) => b ? 0 : 1
];

with({}) {}
for (let n = 0; n < 300; n++) {
  assertEq(access(callees[n % callees.length]), 1);
}
