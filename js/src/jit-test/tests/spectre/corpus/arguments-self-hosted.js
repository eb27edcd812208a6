// An argument that self-hosted code reads by its index
// tiers: baseline ion
// upstream: gap
// callee: of

function access(value) {
  return Int32Array.of(11, 12, value)[2] & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(13), 'odd');
}
