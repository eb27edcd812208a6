// Whether a small object has a property with a varying name
// tiers: baseline ion
// upstream: gap in baseline
// callee: hasOwnProperty

function access(object, key) {
  return object.hasOwnProperty(key) ? 'yes' : 'no';
}

const object = {a: 0, b: 0, c: 0};
const keys = [...'abcdefghijkl'];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object, keys[n % 12]), n % 12 < 3 ? 'yes' : 'no');
}
