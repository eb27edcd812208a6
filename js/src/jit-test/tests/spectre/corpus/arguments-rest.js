// Element of a rest parameter
// tiers: baseline ion
// upstream: gap

function access(i, ...rest) {
  return rest[i] & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(3, 10, 11, 12, 13), 'odd');
}
