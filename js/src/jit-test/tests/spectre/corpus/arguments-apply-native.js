// Spread arguments for a callee that is now a script and now a built-in
// tiers: ion
// upstream: gap

function access(callee, array) {
  return callee(...array);
}

function larger(a, b) {
  with({}) {}
  return a > b ? a : b;
}

const callees = [larger, Math.max];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(callees[n % 2], [1, 2]), 2);
}
