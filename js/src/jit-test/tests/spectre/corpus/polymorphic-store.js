// Store over three shapes, at one offset
// tiers: baseline ion
// upstream: gap

function access(object, value) {
  object.x = value;
}

const objects = [
  {a: 0, b: 0, c: 0, d: 0, x: 13, p: 0},
  {a: 0, b: 0, c: 0, d: 0, x: 13, q: 0},
  {a: 0, b: 0, c: 0, d: 0, x: 13, r: 0},
];

with({}) {}
for (let n = 0; n < 100; n++) {
  access(objects[n % 3], n);
  assertEq(objects[n % 3].x, n);
}
