// Load from a typed array that is a constant
// tiers: baseline ion
// upstream: holds

const array = Int32Array.of(10, 11, 12, 13);

function access(i) {
  return array[i] & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(3), 'odd');
}
