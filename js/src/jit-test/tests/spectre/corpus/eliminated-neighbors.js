// Neighboring loads that share one bounds check
// tiers: baseline ion
// upstream: holds

function access(array, i) {
  return (array[i] + array[i + 1] + array[i + 2]) & 1 ? 'odd' : 'even';
}

const array = [10, 11, 12, 13, 14];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 2), 'odd');
}
