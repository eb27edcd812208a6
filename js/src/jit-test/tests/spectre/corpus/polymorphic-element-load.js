// Element load over dense and typed arrays
// tiers: baseline ion
// upstream: holds

function access(array, i) {
  return array[i] & 1 ? 'odd' : 'even';
}

const arrays = [[10, 11, 12, 13], Int32Array.of(10, 11, 12, 13)];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(arrays[n % 2], 3), 'odd');
}
