// Added property that makes the slots grow, in an inline cache of each tier
// tiers: baseline ion
// upstream: gap

function access(object, value) {
  object.x = value;
}

// Each is full, so that the store allocates slots.
const makers = [() => ({a: 0, b: 0}), () => ({c: 0, d: 0}), () => ({e: 0, x: 0})];

with({}) {}
for (let n = 0; n < 100; n++) {
  const object = makers[n % 3]();
  access(object, n);
  assertEq(object.x, n);
}
