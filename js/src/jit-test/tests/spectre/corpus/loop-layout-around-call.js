// Slots of one object, in a loop whose call may change any shape
// tiers: ion
// upstream: holds

function opaque() {
  with({}) {}
}

function access(object, count) {
  let odd = 0;
  for (let i = 0; i < count; i++) {
    opaque();
    object.x = i;
    if (object.y & 1) {
      odd++;
    }
  }
  return odd;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access({x: 0, y: 13}, 3), 3);
}
