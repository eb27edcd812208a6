// A long substring, which shares its base's characters
// tiers: baseline ion
// upstream: gap in ion

function access(string, from, to) {
  return string.substring(from, to).charCodeAt(28) & 1 ? 'odd' : 'even';
}

const string = 'abcdefghijklmnopqrstuvwxyzabcdefghij';

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(string, 2, 34), 'odd');
}
