// A back reference that ignores case
// tiers: regexp
// upstream: gap

function access(pattern, string) {
  return pattern.test(string);
}

// The input ends at each point where the pattern wants more.
const pattern = /^(\w+)-\1$/i;
const strings = ['abc-aBc', '', 'abc', 'abc-', 'abc-ab', 'a', 'abc-abd'];

// Without a flag that asks for it, this is to be ignored.
pattern.lastIndex = 1000;

with({}) {}
for (let n = 0; n < 100; n++) {
  const i = n % strings.length;
  assertEq(access(pattern, strings[i]), i == 0);
}
