// Character of a linear Latin-1 string
// tiers: baseline ion
// upstream: holds

function access(string, i) {
  return string.charCodeAt(i) & 1 ? 'odd' : 'even';
}

const string = 'abcdefghijklmnopqrstuvwxyzabcdef';

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(string, 30), 'odd');
}
