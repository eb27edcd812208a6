// A short substring, which is copied
// tiers: baseline ion
// upstream: holds

function access(string, from, to) {
  return string.substring(from, to).charCodeAt(2) & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcdefgh', 2, 7), 'odd');
}
