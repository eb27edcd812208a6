// A megamorphic load whose pure lookup declines
// tiers: baseline ion
// upstream: gap

function access(object, key) {
  return key in object && object[key].x & 1 ? 'odd' : 'even';
}

const objects = [];
for (let k = 0; k < 10; k++) {
  objects.push({['only' + k]: 0, a: {x: 1}, b: {x: 1}});
}

with({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(access(objects[n % 10], n % 3 ? 'a' : 'b'), 'odd');
}
assertEq(access({get a() { return {x: 1}; }}, 'a'), 'odd');
