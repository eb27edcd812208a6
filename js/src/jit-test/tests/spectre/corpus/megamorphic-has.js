// The `in` operator through the megamorphic cache
// tiers: baseline ion
// upstream: gap

function access(object, key) {
  return key in object ? 'present' : 'absent';
}

// Own and inherited keys alternate, so that the stubs cannot be folded.
const objects = Array.from(
    {length: 10},
    (_, k) => k % 2 ? {x: 13, ['only' + k]: 0} : Object.create({x: 13}));

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(objects[n % 10], 'x'), 'present');
}
