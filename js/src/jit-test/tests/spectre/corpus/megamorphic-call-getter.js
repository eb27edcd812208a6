// A megamorphic load that calls a cached getter
// tiers: ion
// upstream: gap

function access(object) {
  return object.x & 1 ? 'odd' : 'even';
}

const getters = [() => 1, missing => (missing ? missing.x : 1), Math.abs.bind(null, 1)];
const objects = [];
for (let k = 0; k < 12; k++) {
  objects.push(Object.defineProperty({['only' + k]: 0}, 'x', {get: getters[k % 3]}));
}

with({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(access(objects[n % 12]), 'odd');
}
