// A lookahead inside a lookbehind that reads nothing
// tiers: regexp
// upstream: gap

function access(pattern, string) {
  return pattern.test(string);
}

// Any character will do, so none is loaded on the way back.
const pattern = new RegExp(`^(?<=(?=\\w)${'[^]'.repeat(40)})|z`);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(pattern, n % 2 ? 'abc' : 'xyz'), n % 2 == 0);
}
