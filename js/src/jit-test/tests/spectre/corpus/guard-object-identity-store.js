// Store behind a guard on an object's identity
// tiers: baseline ion
// upstream: holds

function access(object, value) {
  object.x = value;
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

with({}) {}
for (let n = 0; n < 100; n++) {
  access(object, n);
  assertEq(object.x, n);
}
