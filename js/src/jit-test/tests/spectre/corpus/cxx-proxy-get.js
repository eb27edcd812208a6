// The result of a proxy's get, in an inline cache
// tiers: baseline ion
// upstream: gap

function access(object) {
  return object.x & 1 ? 'odd' : 'even';
}

// Two kinds of receiver make Ion use an inline cache of its own.
const objects = [newGlobal({newCompartment: true}).eval('({x: 13})'), {x: 13}];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(objects[n % 2]), 'odd');
}
