// Unboxing of a string
// tiers: baseline ion
// upstream: holds
// needs: none

function access(value) {
  return value.length & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abc'), 'odd');
}
