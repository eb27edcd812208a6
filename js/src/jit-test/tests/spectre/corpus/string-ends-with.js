// String.prototype.endsWith and a constant
// tiers: baseline ion
// upstream: gap in ion
// needs: none in baseline

function access(string) {
  return string.endsWith('cdefghijklmnopqrstuvwxyz01234567') ? 'match' : 'other';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcdefghijklmnopqrstuvwxyz01234567'), 'match');
}
