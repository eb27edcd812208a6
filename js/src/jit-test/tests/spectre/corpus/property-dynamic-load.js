// Load from a dynamic slot
// tiers: baseline ion
// upstream: holds

function access(object) {
  return object.x & 1 ? 'odd' : 'even';
}

const object = {};
for (let k = 0; k < 20; k++) {
  object['pad' + k] = 0;
}
object.x = 13;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'odd');
}
