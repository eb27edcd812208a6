// String.prototype.codePointAt on a surrogate pair
// tiers: baseline ion
// upstream: gap

function access(string, i) {
  return string.codePointAt(i) & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('ab\u{1f601}', 2), 'odd');
}
