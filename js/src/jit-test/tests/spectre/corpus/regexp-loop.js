// A greedy loop with backtracking
// tiers: regexp
// upstream: gap

function access(pattern, string) {
  return pattern.test(string);
}

// The input ends at each point where the pattern wants more.
const pattern = /^(?:ab|a)*ac$/;
const strings = ['ababac', '', 'a', 'abab', 'ababa'];

// Without a flag that asks for it, this is to be ignored.
pattern.lastIndex = 1000;

with({}) {}
for (let n = 0; n < 100; n++) {
  const i = n % strings.length;
  assertEq(access(pattern, strings[i]), i == 0);
}
