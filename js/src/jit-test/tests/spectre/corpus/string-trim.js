// String.prototype.trim
// tiers: baseline ion
// upstream: holds
// needs: none

function access(string) {
  return string.trim().length & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('  abc  '), 'odd');
}
