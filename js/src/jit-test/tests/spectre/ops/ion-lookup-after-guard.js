// Megamorphic lookups after a shape guard, on which a later load still relies

// The first of each pair misses the cache. That ends a trace, so the next has not seen the guard.
function has(object, first, second) {
  let sum = object.a + (first in object);
  if (second in object) {
    sum += object.d.x & 1 ? 1 : 2;
  }
  return sum;
}

function load(object, first, second) {
  let sum = object.a + (first in object);
  if (object[second] === undefined) {
    sum += object.d.x & 1 ? 1 : 2;
  }
  return sum;
}

with ({}) {}
const object = { a: 1, b: 2, c: 3, d: { x: 1 } };
for (let n = 0; n < 200; n++) {
  const second = n < 12 ? `other${n}` : "d";
  assertEq(has(object, `missing${n}`, second), n < 12 ? 1 : 2);
  assertEq(load(object, `absent${n}`, second), n < 12 ? 2 : 1);
}
