// String.prototype.toLowerCase
// tiers: baseline ion
// upstream: gap in ion

function access(string) {
  return string.toLowerCase().charCodeAt(3) & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('ABDEF'), 'odd');
}
