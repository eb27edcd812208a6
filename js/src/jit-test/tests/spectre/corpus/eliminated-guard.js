// A second load under the first one's shape guard
// tiers: baseline ion
// upstream: holds

function access(object, both) {
  const first = object.a;
  if (!both) {
    return 'none';
  }
  return (first + object.x) & 1 ? 'odd' : 'even';
}

const object = {
  a: 0,
  b: 0,
  c: 0,
  d: 0,
  e: 0,
  x: 13
};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object, n % 2), n % 2 ? 'odd' : 'none');
}
