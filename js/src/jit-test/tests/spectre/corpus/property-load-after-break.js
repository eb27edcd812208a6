// Load behind a shape guard, in a block that is not the next one
// tiers: ion
// upstream: holds

function access(object, other, isOwn) {
  found: {
    if (isOwn) {
      object.a;
      break found;
    }
    return other.y;
  }
  return object.x & 1 ? 'odd' : 'even';
}

const object = {a: 0, b: 0, c: 0, d: 0, e: 0, x: 13};
const other = {y: 'other'};

with({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(access(object, other, n & 1), n & 1 ? 'odd' : 'other');
}
