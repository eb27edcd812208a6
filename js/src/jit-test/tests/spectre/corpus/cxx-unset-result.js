// Results that a helper in C++ leaves on the stack
// tiers: baseline
// upstream: gap

function access(object, key, sparse, text) {
  const found = key in object && 1e6 in sparse;
  return found && object[key] * text > 1 ? 'large' : 'small';
}

const objects = Array.from({length: 24}, (_, i) => ({['own' + i]: 0, x: 1, y: 1}));
const sparse = [];
sparse[1e6] = 1;

with({}) {}
for (let n = 0; n < 150; n++) {
  assertEq(access(objects[n % 24], n % 2 ? 'x' : 'y', sparse, '1.5'), 'large');
}
