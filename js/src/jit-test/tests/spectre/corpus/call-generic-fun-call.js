// Function.prototype.call, in a call with many targets
// tiers: ion
// upstream: gap

function access(callee) {
  return callee.method() + callee.method(null, 11);
}

// Each is its own |this|, so |call| calls it.
const callees = [
  () => 1, a => 1, (a, b) => b ? 0 : 1, (a, b, c) => c ? 0 : 1, (...rest) => 1,
  () => 1, () => 1, () => 1
];
callees.forEach((callee, i) => {
  callee.method = i < 4 ? Function.prototype.call : new Function('return 1');
});

with({}) {}
for (let n = 0; n < 300; n++) {
  assertEq(access(callees[n % callees.length]), 2);
}
