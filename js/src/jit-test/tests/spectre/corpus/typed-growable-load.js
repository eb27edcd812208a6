// Load from a view of a growable shared buffer
// tiers: baseline ion
// upstream: gap

function access(array, i) {
  return array[i] & 1 ? 'odd' : 'even';
}

const array = new Int32Array(new SharedArrayBuffer(16, {maxByteLength: 32}));
array[3] = 13;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3), 'odd');
  // It is within the length in bytes.
  assertEq(access(array, 7), 'even');
}
