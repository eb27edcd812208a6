// Store through the megamorphic cache
// tiers: baseline ion
// upstream: gap

function access(object, key, value) {
  object[key] = value;
}

// Fixed and dynamic slots alternate, so that the stubs cannot be folded.
const objects = Array.from({length: 10}, (_, k) => {
  const object = {['only' + k]: 0};
  for (let pad = 0; pad < (k % 2 ? 20 : 0); pad++) {
    object['pad' + pad] = 0;
  }
  object.x = 13;
  return object;
});

with({}) {}
for (let n = 0; n < 100; n++) {
  access(objects[n % 10], 'x', n);
  assertEq(objects[n % 10].x, n);
}
