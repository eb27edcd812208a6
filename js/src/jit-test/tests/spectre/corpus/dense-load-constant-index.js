// Load from a dense array at a constant index
// tiers: baseline ion
// upstream: holds

function access(array) {
  return array[3] & 1 ? 'odd' : 'even';
}

const array = [10, 11, 12, 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array), 'odd');
}
