// Load from a fixed slot
// tiers: baseline ion
// upstream: holds

function access(object) {
  return object.x & 1 ? 'odd' : 'even';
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
  assertEq(access(object), 'odd');
}
