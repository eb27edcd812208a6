// |jit-test| --setpref=spectre.object_mitigations=true; --fast-warmup; --no-threads; test-also=--no-ion

// Polymorphic guards poison nothing on the right path: each shape reaches its own slot, and a
// stranger falls back with its object intact.

function make(before, id) {
  const object = {};
  for (let k = 0; k < before; k++) {
    object["pad" + k] = -1;
  }
  object.x = id;
  object["only" + id] = -1;
  return object;
}

function check(count, padding, moving) {
  with ({}) {}
  const load = Function("o", "return o.x");
  const store = Function("o", "value", "o.x = value; return o");
  const exercise = (object, value) => {
    assertEq(store(object, value), object);
    assertEq(load(object), value);
    assertEq(Object.values(object).filter(slot => slot !== -1).length, 1);
  };

  const objects = Array.from({ length: count }, (_, i) => make(padding + (moving ? i : 0), i));
  for (let i = 0; i < 300; i++) {
    exercise(objects[i % count], i % 2 ? i : { nursery: i });
  }
  exercise(make(padding + 1, "stranger"), 1);
  assertEq(load({}), undefined);

  // Lists hold their shapes weakly, so a collection shortens them.
  objects.length = 1;
  gc();
  exercise(objects[0], 2);
}

// Ion unrolls lists of up to four shapes, and searches longer ones in a loop. The paddings put
// `x` in fixed slots, in the first dynamic slot (whose offset is zero), and beyond.
for (const count of [2, 3, 4, 5, 6]) {
  for (const padding of [0, 2, 4, 6, 8, 20]) {
    check(count, padding, false);
    check(count, padding, true);
  }
}
