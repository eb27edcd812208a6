// Cached iterator of an object whose prototypes have changed
// tiers: baseline ion
// upstream: gap

function access(object) {
  let count = 0;
  for (const key in object) {
    count++;
  }
  return count;
}

const middle = Object.create(null);
const object = Object.create(middle, {x: {enumerable: true}});
const chains = [null, Object.create(Object.create({}))];

with({}) {}
for (let n = 0; n < 100; n++) {
  Object.setPrototypeOf(middle, chains[n >> 1 & 1]);
  assertEq(access(object), 1);
}
