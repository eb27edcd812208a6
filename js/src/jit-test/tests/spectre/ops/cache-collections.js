// Inline caches that look keys up in a Map or Set

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const symbol = Symbol();
const object = {};
const keys = [1.5, 'one', symbol, 7n, object];
const map = new Map(keys.map((key, i) => [key, i]));
const set = new Set(keys);

// A cache is specialised for the type of its first key.
for (const [i, key] of keys.entries()) {
  check(Function('map', 'key', 'return map.get(key)'), [map, key], i);
  check(Function('map', 'key', 'return map.has(key)'), [map, key], true);
  check(Function('set', 'key', 'return set.has(key)'), [set, key], true);
}
