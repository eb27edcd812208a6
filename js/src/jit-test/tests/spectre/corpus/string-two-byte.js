// Character of a two-byte string
// tiers: baseline ion
// upstream: holds

function access(string, i) {
  return string.charCodeAt(i) & 1 ? 'odd' : 'even';
}

const string = '\u0100bcdefghijklmnop';

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(string, 14), 'odd');
}
