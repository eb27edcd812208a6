// Keys of a for-in loop
// tiers: baseline ion
// upstream: gap

function access(object) {
  let odd = 0;
  for (const key in object) {
    if (key.length & 1) {
      odd++;
    }
  }
  return odd;
}

const object = {
  a: 0,
  bb: 0,
  ccc: 0
};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 2);
}
