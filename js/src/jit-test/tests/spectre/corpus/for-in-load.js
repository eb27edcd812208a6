// Load by the key of a for-in loop
// tiers: baseline ion
// upstream: gap

function access(object) {
  let odd = 0;
  for (const key in object) {
    if (object[key] & 1) {
      odd++;
    }
  }
  return odd;
}

// Each has one key: in a fixed slot, in a far dynamic slot, in no slot, or an element.
const far = {};
for (let pad = 0; pad < 20; pad++) {
  Object.defineProperty(far, 'pad' + pad, {value: 0});
}
far.x = 13;
const objects = [{x: 13}, far, Object.create({x: 13}), [13]];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(objects[n % 4]), 1);
}
