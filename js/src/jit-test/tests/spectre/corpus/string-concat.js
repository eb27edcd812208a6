// Concatenation into an inline string
// tiers: baseline ion
// upstream: gap

function access(left, right) {
  return (left + right).charCodeAt(5) & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abc', 'xyy'), 'odd');
}
