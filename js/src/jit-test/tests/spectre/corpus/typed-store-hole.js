// Typed array store that may be out of range
// tiers: baseline ion
// upstream: holds

function access(array, i, value) {
  array[i] = value;
}

const array = new Int32Array(4);

// One write past the end selects the form that ignores such writes.
with({}) {}
for (let n = 0; n < 100; n++) {
  const i = n == 4 ? 4 : 3;
  access(array, i, n);
  assertEq(array[i], n == 4 ? undefined : n);
}
