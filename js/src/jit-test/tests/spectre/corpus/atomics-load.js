// Atomics.load
// tiers: baseline ion
// upstream: holds

function access(array, i) {
  return Atomics.load(array, i) & 1 ? 'odd' : 'even';
}

const array = Int32Array.of(10, 11, 12, 13);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3), 'odd');
}
