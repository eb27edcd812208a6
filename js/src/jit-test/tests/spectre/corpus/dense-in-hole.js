// The `in` operator on an array with holes
// tiers: baseline ion
// upstream: gap

function access(array, i) {
  return i in array ? 'present' : 'absent';
}

const array = [10, 11, , 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 2 + n % 2), n % 2 ? 'present' : 'absent');
}
