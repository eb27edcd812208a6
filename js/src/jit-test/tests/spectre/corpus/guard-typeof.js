// The class tests of `typeof`
// tiers: baseline ion
// upstream: holds
// needs: none

function access(value) {
  return typeof value === 'function' ? 'callable' : 'plain';
}

const values = [{}, () => 0];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(values[n % 2]), n % 2 ? 'callable' : 'plain');
}
