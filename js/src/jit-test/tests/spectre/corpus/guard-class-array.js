// Length of an array, behind a class guard
// tiers: baseline ion
// upstream: holds

function access(array) {
  return array.length & 1 ? 'odd' : 'even';
}

const array = [10, 11, 12];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array), 'odd');
}
