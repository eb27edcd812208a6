// Stores in a loop whose bounds check is hoisted
// tiers: baseline ion
// upstream: holds

function access(array, count, value) {
  for (let i = 0; i < count; i++) {
    array[i] = value;
  }
}

const array = new Int32Array(4);

with({}) {}
for (let n = 0; n < 100; n++) {
  access(array, 4, n);
  assertEq(array[3], n);
}
