// Order of a string and a one-character constant
// tiers: baseline ion
// upstream: holds
// needs: none in baseline

function access(string) {
  return string < 'm' ? 'before' : 'after';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(n % 2 ? 'abcd' : 'wxyz'), n % 2 ? 'before' : 'after');
}
