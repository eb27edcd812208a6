// Load from a Float64Array
// tiers: baseline ion
// upstream: holds

function access(array, i) {
  return array[i] > 1 ? 'large' : 'small';
}

const array = Float64Array.of(0.25, 0.5, 0.75, 1.5);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 2 + n % 2), n % 2 ? 'large' : 'small');
}
