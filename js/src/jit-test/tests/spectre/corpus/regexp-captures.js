// Captures, as inline and dependent strings
// tiers: regexp
// upstream: gap

function access(pattern, string) {
  return pattern.exec(string);
}

const pattern = /^(\w+)-(\w+)$/;
const long = 'abcdefghijklmnopqrstuvwxyz';
const string = `xx-abc-${long}`.substring(3);

// The input ends at each point where the pattern wants more.
const cut = ['', 'abc', 'abc-'];

// Without a flag that asks for it, this is to be ignored.
pattern.lastIndex = 1000;

with({}) {}
for (let n = 0; n < 100; n++) {
  const match = access(pattern, string);
  assertEq(match[1], 'abc');
  assertEq(match[2], long);
  assertEq(access(pattern, cut[n % 3]), null);
}
