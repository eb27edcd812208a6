// Spread arguments that a callee has too few or enough of
// tiers: ion
// upstream: gap

function access(callee, array) {
  callee.apply(null, array);
  return new callee(...array);
}

const callees = [function() { with({}) {} }, function(a, b, c) { with({}) {} a || c; }];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(typeof access(callees[n % 2], [1]), "object");
}
