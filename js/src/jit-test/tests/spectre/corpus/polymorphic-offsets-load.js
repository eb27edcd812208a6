// Load over three shapes, at differing offsets
// tiers: baseline ion
// upstream: gap in baseline

function access(object) {
  return object.x & 1 ? 'odd' : 'even';
}

const objects = [
  {a: 0, b: 0, c: 0, x: 13},
  {a: 0, b: 0, c: 0, d: 0, x: 13},
  {a: 0, b: 0, c: 0, d: 0, e: 0, x: 13},
];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(objects[n % 3]), 'odd');
}
