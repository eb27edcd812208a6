// Store to a resizable typed array
// tiers: baseline ion
// upstream: gap

function access(array, i, value) {
  array[i] = value;
}

const array = new Int32Array(new ArrayBuffer(16, {maxByteLength: 32}));

with({}) {}
for (let n = 0; n < 100; n++) {
  access(array, 3, n);
  assertEq(array[3], n);
}
