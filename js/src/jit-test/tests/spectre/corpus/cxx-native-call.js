// The result of a native function
// tiers: baseline ion
// upstream: holds
// needs: none

function access(native, value) {
  return native(value).length & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(escape, ' '), 'odd');
}
