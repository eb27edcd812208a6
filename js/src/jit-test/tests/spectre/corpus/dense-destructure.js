// Destructuring of a dense array
// tiers: baseline ion
// upstream: holds

function access(array) {
  const [, , third] = array;
  return third & 1 ? 'odd' : 'even';
}

const array = [11, 12, 13, 14];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array), 'odd');
}
