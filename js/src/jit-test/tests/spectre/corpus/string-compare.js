// Equality of two strings
// tiers: baseline ion
// upstream: holds
// needs: none

function access(left, right) {
  return left === right ? 'same' : 'different';
}

const left = newString('abcd');
const right = [newString('abcd'), newString('abcde')];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(left, right[n % 2]), n % 2 ? 'different' : 'same');
}
