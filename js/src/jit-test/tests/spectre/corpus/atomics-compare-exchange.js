// Atomics.compareExchange
// tiers: baseline ion
// upstream: holds

function access(array, i, old) {
  return Atomics.compareExchange(array, i, old, old + 1) & 1 ? 'odd' : 'even';
}

const array = new Int32Array(4);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3, n), n % 2 ? 'odd' : 'even');
}
