// The array of a match, in each of its three sizes
// tiers: baseline ion
// upstream: gap in baseline

function access(pattern, string) {
  const match = pattern.exec(string);
  return match[match.length - 1].length + match.index & 1 ? 'odd' : 'even';
}

const patterns = [/(x)?(x)?(x)?(x)?(x)?(x)?(a)/, /(x)?(x)?(x)?(x)?(a)/, /(a)/];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(patterns[n % 3], 'abc'), 'odd');
}
