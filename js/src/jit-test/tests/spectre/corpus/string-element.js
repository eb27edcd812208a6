// A string indexed with brackets
// tiers: baseline ion
// upstream: holds

function access(string, i) {
  return string[i] === 'c' ? 'match' : 'other';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcd', 2), 'match');
}
