// More captures than the caller has room for
// tiers: regexp
// upstream: gap

function access(pattern, string) {
  return pattern.test(string) ? pattern.exec(string)[20] : null;
}

const pattern = new RegExp('(.)'.repeat(20) + '\\20');

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(pattern, 'abcdefghijklmnopqrstt'), 't');
  // The input ends at each point where the pattern wants more.
  assertEq(access(pattern, 'abcdefghijklmnopqrstu'.slice(0, n % 22)), null);
}
