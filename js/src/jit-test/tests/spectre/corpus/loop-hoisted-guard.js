// Loads in a loop whose shape guard is hoisted
// tiers: baseline ion
// upstream: holds

function access(object, count) {
  let odd = 0;
  for (let i = 0; i < count; i++) {
    if ((object.x + i) & 1) {
      odd++;
    }
  }
  return odd;
}

const object = {
  a: 0,
  b: 0,
  c: 0,
  d: 0,
  e: 0,
  x: 13
};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object, 4), 2);
}
