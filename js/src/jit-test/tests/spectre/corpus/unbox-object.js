// Unboxing of an object
// tiers: baseline ion
// upstream: gap in baseline
// needs: none in ion

function access(value) {
  return value ? 'truthy' : 'falsy';
}

const object = {};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'truthy');
}
