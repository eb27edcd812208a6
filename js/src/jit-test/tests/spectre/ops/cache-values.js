// Inline caches that compare, test and convert values of any type

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const symbol = Symbol();
const object = {};
const proxy = new Proxy(function() {}, {});

check((a, b) => a === b, [object, object], true);
check((a, b) => a === b, [symbol, symbol], true);
check((a, b) => a === b, ['one', 'two'], false);
check((a, b) => a === b, [object, 'two'], false);
check((a, b) => a == b, [null, undefined], true);
check((a, b) => a == b, [object, null], false);
check((a, b) => a == b, [object, undefined], false);
check(a => !a, ['one'], false);
check(a => !a, [object], false);
check(a => !a, [symbol], false);
check(a => Boolean(a), [object], true);
check(a => typeof a, [object], 'object');
check(a => typeof a === 'function', [proxy], true);
check((a, b) => a instanceof b, [object, Object], true);
check((a, b) => a instanceof b, [1, Object], false);
check((a, b) => a.isPrototypeOf(b), [Object.prototype, object], true);
check(a => Array.isArray(a), [[]], true);
check(a => Reflect.getPrototypeOf(a), [object], Object.prototype);
check(a => Object.prototype.toString.call(a), [object], '[object Object]');

// A second pair of types makes Object.is generic.
const pairs = [[1, 1], ['one', 'one'], [object, object]];
check(() => pairs.every(([a, b]) => Object.is(a, b)), [], true);
