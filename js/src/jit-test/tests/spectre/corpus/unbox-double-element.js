// An element of a dense array, unboxed as a double
// tiers: baseline ion
// upstream: holds

function access(array, i) {
  return array[i] > 0.5 ? 'high' : 'low';
}

const array = [0.25, 0.25, 0.25, 0.75];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3), 'high');
}
