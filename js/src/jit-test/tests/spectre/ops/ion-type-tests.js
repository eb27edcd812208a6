// Tests of a value's type

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const [object, callable, array] = [{}, function() {}, []];
const proxy = new Proxy(array, {});

// Ion knows that a sloppy function's |this| is an object.
function isArray() {
  return Array.isArray(this);
}
function isInstance() {
  return this instanceof callable;
}

check(x => typeof x, ['object', object], ['function', callable], ['number', 1], ['object', proxy]);
check(x => (x.y, typeof x), ['object', object], ['function', callable]);
check(x => typeof x === 'function', [false, object], [true, callable], [false, 1]);
check(x => (x.y, typeof x === 'function'), [false, object], [true, callable]);
check(x => Array.isArray(x), [false, object], [true, array], [true, proxy], [false, 1]);
check(x => isArray.call(x), [false, object], [true, array]);
check(x => x instanceof callable, [false, object], [true, new callable()], [false, 1]);
check(x => isInstance.call(x), [false, object], [true, new callable()]);
check(x => Object.prototype.toString.call(x), ['[object Object]', object]);
check(x => Reflect.getPrototypeOf(x), [Object.prototype, object], [null, Object.create(null)]);
check(x => x === null ? 1 : 2, [1, null], [2, object]);
check(x => x === undefined ? 1 : 2, [1, undefined], [2, object]);
check(x => x ?? 1, [1, null], [1, undefined], [object, object]);
check((x, y) => (x ?? 1) + (y ? x ?? 2 : 0), [3, null, true], [1, undefined, false], [8, 4, true]);
check((a, b) => a === b, [false, object, 'a'], [false, 'a', null], [false, true, object]);
check((a, b) => Object.is(a, b), [true, NaN, NaN], [false, 0.5, 1.5], [false, 0, -0]);

const mixed = [1, 1.5, 'a', object, null, undefined, true, 1n, Symbol.iterator];
check((a, b) => Object.is(a, b),
      ...mixed.flatMap(a => [[true, a, a], [false, a, callable]]));
