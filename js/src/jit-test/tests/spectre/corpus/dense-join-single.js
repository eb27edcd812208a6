// The only string of an array, which join yields without a call
// tiers: baseline ion
// upstream: gap

// A cache has to expect objects here, since the checker forges one.
function access(array, other) {
  return (array ? array.join('') : other).length & 1 ? 'odd' : 'even';
}

const arrays = [['one'], new Array(1), null], other = {length: 1};

with({}) {}
for (let n = 0; n < 120; n++) {
  assertEq(access(arrays[n % 3], other), n % 3 == 1 ? 'even' : 'odd');
}
