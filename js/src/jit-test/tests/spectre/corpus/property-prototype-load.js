// Load from a prototype
// tiers: baseline ion
// upstream: holds
// needs: none

function access(object) {
  return object.x & 1 ? 'odd' : 'even';
}

const object = Object.create({a: 0, b: 0, c: 0, x: 13});

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'odd');
}
