// Inline caches that see many shapes

const many = make => Array.from({length: 24}, (_, i) => make(i));

function withPadding(count) {
  const object = {};
  for (let i = 0; i < count; i++) {
    object['pad' + i] = 0;
  }
  return object;
}

function check(f, objects, expected) {
  with ({}) {}
  for (let n = 0; n < 150; n++) {
    assertEq(f(objects[n % objects.length], n % 2 ? 'x' : 'y'), expected);
  }
}

// A few are folded into a list, with one offset or with one each.
const sameOffset = [{x: 1, a: 0}, {x: 1, b: 0}, {x: 1, c: 0}];
const fixed = [{x: 1}, {a: 0, x: 1}, {a: 0, b: 0, x: 1}];
const dynamic = [10, 11, 12].map(n => Object.assign(withPadding(n), {x: 1}));

check(o => o.x, sameOffset, 1);
check(o => o.x = 1, fixed, 1);
check(o => o.x = 1, dynamic, 1);

const plain = many(i => ({['own' + i]: 0, x: 1, y: 1}));
const accessors = {get x() { return 1; }, set x(value) {}, get y() { return 1; }};
const inheriting = many(i => ({__proto__: accessors, ['own' + i]: 0}));

check(o => o.x, plain, 1);
check((o, key) => o[key], plain, 1);
check((o, key) => key in o, plain, true);
check(o => o.x, inheriting, 1);
check((o, key) => o[key], inheriting, 1);
check(o => o.x = 1, inheriting, 1);

// One small object, and many keys.
const keys = many(i => 'key' + i);
const small = {a: 0, b: 0};
check(key => Object.hasOwn(small, key), keys, false);
check(key => small.hasOwnProperty(key), keys, false);
