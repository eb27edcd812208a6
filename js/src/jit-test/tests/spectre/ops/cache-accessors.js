// |jit-test| --monomorphic-inlining=never
// Inline caches that call getters and setters

function check(f, objects, expected) {
  with ({}) {}
  for (let n = 0; n < 150; n++) {
    assertEq(f(objects[n % objects.length]), expected);
  }
}

function withAccessor(padding) {
  const object = {};
  for (let i = 0; i < padding; i++) {
    object['pad' + i] = 0;
  }
  return Object.defineProperty(object, 'x', {get() { return 1; }, set(value) {}});
}

// An own accessor is guarded by its slot, and from the second on by its script.
check(o => o.x = o.x, [withAccessor(0)], 1);
check(o => o.x = o.x, [withAccessor(20)], 1);
check(o => o.x = o.x, [withAccessor(0), withAccessor(0)], 1);

// The flag above gives a small accessor inline caches for each caller.
class Box {
  value = 1;
  get x() { return this.value; }
  set x(value) { this.value = value; }
}
check(o => o.x = o.x, [new Box()], 1);

// With two kinds of receiver, Ion has a cache too.
const native = {get: Array.isArray, set: Array.isArray};
const natives = [{}, {x: 0, y: 0}].map(o => Object.defineProperty(o, 'z', native));
check(o => o.z = o.z, [...natives, {z: false}], false);
