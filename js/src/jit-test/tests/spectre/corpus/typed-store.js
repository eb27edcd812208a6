// Store to a typed array
// tiers: baseline ion
// upstream: holds

function access(array, i, value) {
  array[i] = value;
}

const array = new Int32Array(4);

with({}) {}
for (let n = 0; n < 100; n++) {
  access(array, 3, n);
  assertEq(array[3], n);
}
