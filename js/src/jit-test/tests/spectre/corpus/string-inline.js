// Character of an inline string
// tiers: baseline ion
// upstream: holds

function access(string, i) {
  return string.charCodeAt(i) & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcd', 2), 'odd');
}
