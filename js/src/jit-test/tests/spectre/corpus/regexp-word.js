// Word characters in a two-byte string
// tiers: regexp
// upstream: gap

function access(pattern, string) {
  return pattern.test(string);
}

// The input ends at each point where the pattern wants more.
const pattern = /^\w\W/;
const strings = ['a\u0101', '\u0100\u0101', 'ab\u0100', '\u0100'];

// Without a flag that asks for it, this is to be ignored.
pattern.lastIndex = 1000;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(pattern, strings[n % 4]), n % 4 == 0);
}
