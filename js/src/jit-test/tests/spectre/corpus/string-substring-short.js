// A substring whose length is known to be small
// tiers: ion
// upstream: gap
// callee: substring

function access(string) {
  return string.substring(0, 3).charCodeAt(0) & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(['abcdef', 'a'][n % 2]), 'odd');
}
