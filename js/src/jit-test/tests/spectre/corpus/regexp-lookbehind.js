// A lookbehind
// tiers: regexp
// upstream: gap

function access(string) {
  return /(?<=a\w+)d/.test(string);
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcd'), true);
}
