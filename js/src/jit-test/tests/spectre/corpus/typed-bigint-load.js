// Load from a BigInt64Array
// tiers: baseline ion
// upstream: gap in baseline

function access(array, i) {
  return array[i] & 1n ? 'odd' : 'even';
}

const array = BigInt64Array.of(10n, 11n, 12n, 13n);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3), 'odd');
}
