// Store to a dynamic slot
// tiers: baseline ion
// upstream: holds

function access(object, value) {
  object.x = value;
}

const object = {};
for (let k = 0; k < 20; k++) {
  object['pad' + k] = 0;
}
object.x = 13;

with({}) {}
for (let n = 0; n < 100; n++) {
  access(object, n);
  assertEq(object.x, n);
}
