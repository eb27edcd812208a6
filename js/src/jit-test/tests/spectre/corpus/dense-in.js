// The `in` operator on a dense array
// tiers: baseline ion
// upstream: gap in baseline

function access(array, i) {
  return i in array ? 'present' : 'absent';
}

const array = [10, 11, 12, 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3), 'present');
}
