// Inline caches that begin, advance and close iterations

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

function keys(object) {
  let all = '';
  for (const key in object) {
    all += key;
  }
  return all;
}
check(keys, [{a: 0, __proto__: {b: 0}}], 'ab');

function first(iterable) {
  for (const value of iterable) {
    return value;
  }
}
const closable = {
  [Symbol.iterator]() { return this; },
  next: () => ({value: 1}),
  return: () => ({}),
};
check(first, [closable], 1);

function* one() { yield 1; }
check(() => one().next().value, [], 1);
check(a => { const [x, y] = a; return x + y; }, [[1, 2]], 3);
check((f, a) => Reflect.apply(f, null, a), [Math.max, [1, 2]], 2);
