// Store by the key of a for-in loop
// tiers: baseline ion
// upstream: gap in ion

function access(object, value) {
  for (const key in object) {
    object[key] = value;
  }
}

const object = {
  a: 11,
  b: 12,
  c: 13
};

with({}) {}
for (let n = 0; n < 100; n++) {
  access(object, n);
  assertEq(object.c, n);
}
