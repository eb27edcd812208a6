// Accessors, proxies and DOM objects

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const accessor = {get x() { return 1; }};
const heirs = Array.from({length: 12}, (_, i) => ({__proto__: accessor, ['p' + i]: 0}));
check(o => o.x, ...heirs.map(o => [1, o]));

const withGetter = value => ({get x() { return value; }});
check(o => o.x, ...Array.from({length: 12}, (_, i) => [i, withGetter(i)]));

const proxy = new Proxy({}, {get: (target, key) => key});
check((p, key) => p[key], ['a', proxy, 'a'], ['1', proxy, 1]);

const wrapper = newGlobal({newCompartment: true}).eval('({x: 1})');
check(o => o.x, [1, wrapper]);

const dom = new FakeDOMObject();
check(o => o.global, [this, dom]);
check((o, x) => o.x = x, [1, dom, 1]);
check(x => {
  const o = new FakeDOMObject();
  o.a = o.b = x;
  return o.a;
}, [1, 1]);

// One property at several offsets.
const shifted = [{x: 0}, {a: 0, x: 0}, {a: 0, b: 0, x: 0}];
check((o, x) => (o.x = x, o.x), ...shifted.map((o, i) => [i || 'a', o, i || 'a']));
check((o, x) => (o.x = x + 1, o.x), ...shifted.map(o => [2, o, 1]));

// Too many shapes for one stub, so that the setter is looked up.
const withSetter = {set x(value) { this.stored = value; }};
const many = Array.from({length: 30}, (_, i) => ({__proto__: withSetter, ['p' + i]: 0, stored: 0}));
const store = (o, x) => (o.x = x, o.stored);
for (let round = 1; round <= 3; round++) {
  check(store, ...many.map(o => [round, o, round]));
}
