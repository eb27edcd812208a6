// String.fromCharCode and the table of static strings
// tiers: baseline ion
// upstream: holds

function access(code) {
  return String.fromCharCode(code) === 'c' ? 'match' : 'other';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(99), 'match');
}
