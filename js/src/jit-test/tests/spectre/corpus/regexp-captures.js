// Captures, as inline and dependent strings
// tiers: regexp
// upstream: gap

function access(string) {
  return /^(\w+)-(\w+)$/.exec(string);
}

const long = 'abcdefghijklmnopqrstuvwxyz';
const string = `xx-abc-${long}`.substring(3);

with({}) {}
for (let n = 0; n < 100; n++) {
  const match = access(string);
  assertEq(match[1], 'abc');
  assertEq(match[2], long);
}
