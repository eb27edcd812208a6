// String.fromCodePoint and the table of static strings
// tiers: baseline ion
// upstream: gap in ion

function access(code) {
  return String.fromCodePoint(code).length & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(n % 2 ? 99 : 0x1f601), n % 2 ? 'odd' : 'even');
}
