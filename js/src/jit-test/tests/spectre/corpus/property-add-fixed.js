// Addition of a property in a fixed slot
// tiers: baseline ion
// upstream: holds

function access(object, value) {
  object.x = value;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  const object = {a: 0, b: 0, c: 0, d: 0, e: 0};
  access(object, n);
  assertEq(object.x, n);
}
