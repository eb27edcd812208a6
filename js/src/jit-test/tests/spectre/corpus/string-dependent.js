// Character of a dependent string
// tiers: baseline ion
// upstream: holds

function access(string, i) {
  return string.charCodeAt(i) & 1 ? 'odd' : 'even';
}

const string = 'abcdefghijklmnopqrstuvwxyzabcdefghij'.substring(2, 34);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(string, 30), 'odd');
}
