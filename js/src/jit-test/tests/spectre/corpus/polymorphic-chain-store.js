// Store over two shapes, through a chain of stubs
// tiers: baseline ion
// upstream: holds

function access(object, value) {
  object.x = value;
}

// Stubs for a fixed and a dynamic slot cannot be folded into one.
const objects = [
  {a: 0, b: 0, c: 0, d: 0, x: 13},
  Object.assign([], {a: 0, b: 0, c: 0, x: 13}),
];

with({}) {}
for (let n = 0; n < 100; n++) {
  access(objects[n % 2], n);
  assertEq(objects[n % 2].x, n);
}
