// Load by the key of a for-in loop
// tiers: baseline ion
// upstream: gap in ion

function access(object) {
  let odd = 0;
  for (const key in object) {
    if (object[key] & 1) {
      odd++;
    }
  }
  return odd;
}

const object = {
  a: 11,
  b: 12,
  c: 13
};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 2);
}
