// Typed array load that may be out of range
// tiers: baseline ion
// upstream: holds

function access(array, i) {
  return array[i] & 1 ? 'odd' : 'even';
}

const array = Int32Array.of(10, 11, 12, 13);

// One read past the end selects the form that yields undefined.
with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, n == 4 ? 4 : 3), n == 4 ? 'even' : 'odd');
}
