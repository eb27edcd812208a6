// The result of a call into the VM
// tiers: baseline ion
// upstream: holds
// needs: none

function access(string, part) {
  return string.indexOf(part) & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcdef', 'def'), 'odd');
}
