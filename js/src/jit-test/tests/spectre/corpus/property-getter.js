// Load through a scripted getter
// tiers: baseline ion
// upstream: holds

function access(object) {
  return object.x & 1 ? 'odd' : 'even';
}

const object = {
  a: 0,
  b: 0,
  c: 0,
  d: 0,
  stored: 13,
  get x() {
    return this.stored;
  }
};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'odd');
}
