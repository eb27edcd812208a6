// Element store over dense and typed arrays
// tiers: baseline ion
// upstream: gap

function access(array, i, value) {
  array[i] = value;
}

const arrays = [[10, 11, 12, 13], new Int32Array(4)];

with({}) {}
for (let n = 0; n < 100; n++) {
  access(arrays[n % 2], 3, n);
  assertEq(arrays[n % 2][3], n);
}
