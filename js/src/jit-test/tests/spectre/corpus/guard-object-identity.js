// A constant property, behind a guard on an object's identity
// tiers: baseline ion
// upstream: holds
// needs: none

function access(object) {
  return object.x & 1 ? 'odd' : 'even';
}

// An object with a fuse is guarded by identity rather than by shape.
const object = {
  a: 0,
  b: 0,
  c: 0,
  d: 0,
  e: 0,
  x: 11
};
addObjectFuse(object);
object.x = 13;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'odd');
}
