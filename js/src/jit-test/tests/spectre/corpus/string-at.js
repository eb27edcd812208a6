// String.prototype.at, from the end
// tiers: baseline ion
// upstream: holds

function access(string, i) {
  return string.at(i) === 'c' ? 'match' : 'other';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcd', -2), 'match');
}
