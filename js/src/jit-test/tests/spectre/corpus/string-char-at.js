// String.prototype.charAt that may be out of range
// tiers: baseline ion
// upstream: holds

function access(string, i) {
  return string.charAt(i) === 'c' ? 'match' : 'other';
}

// One read past the end selects the form that yields the empty string.
with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcd', n == 4 ? 4 : 2), n == 4 ? 'other' : 'match');
}
