// A string that arithmetic takes for an integer
// tiers: baseline ion
// upstream: gap

function access(text) {
  return text * 1 & 1 ? 'odd' : 'even';
}

// With its sign, a string does not cache its value.
with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('-3'), 'odd');
}
assertEq(access('three'), 'even');
