// Array.isArray, then an element
// tiers: baseline ion
// upstream: gap in baseline

function access(value, i) {
  if (!Array.isArray(value)) {
    return 'none';
  }
  return value[i] & 1 ? 'odd' : 'even';
}

const values = [{}, [10, 11, 12, 13]];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(values[n % 2], 3), n % 2 ? 'odd' : 'none');
}
