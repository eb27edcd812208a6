// Atomics.store
// tiers: baseline ion
// upstream: holds

function access(array, i, value) {
  Atomics.store(array, i, value);
}

const array = new Int32Array(4);

with({}) {}
for (let n = 0; n < 100; n++) {
  access(array, 3, n);
  assertEq(array[3], n);
}
