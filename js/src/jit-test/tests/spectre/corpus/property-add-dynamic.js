// Addition of a property in a dynamic slot
// tiers: ion
// upstream: holds

function access(object, value) {
  object.x = value;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  const object = [];
  object.a = object.b = object.c = 0;
  access(object, n);
  assertEq(object.x, n);
}
