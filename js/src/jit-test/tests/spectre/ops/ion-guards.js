// Ion's guards on prototypes, proxies, keys and functions

const symbol = Symbol(), keyed = {[symbol]: 1, name: 2};

function bySymbol(key) {
  return keyed[key];
}

function byName(key) {
  return keyed[key];
}

function byDigits(array, key) {
  return array[key];
}

function sparseOfOrphan(array) {
  return array[100000];
}

function sparseOfHeir(array) {
  return array[100000];
}

function lengthOf(array) {
  return array.length;
}

function throughTrap(proxy) {
  return proxy.x;
}

function throughProxy(proxy) {
  proxy.x = 1;
  return proxy.x;
}

function isNullish(value) {
  return value == undefined;
}

function applyNothing(nothing) {
  return Array.of.apply(null, nothing).length;
}

function describe(callee) {
  return callee.name + callee.length;
}

function setPrototype(constructor) {
  constructor.prototype = keyed;
  return constructor;
}

function copy(array) {
  return new Int8Array(array).length;
}

function readGlobal() {
  return changing;
}

function hasKey(key) {
  return Object.hasOwn(small, key);
}

function construct(constructor) {
  return new constructor();
}

function Bare() {
  with({}) {}
}
Bare.prototype = null;

globalThis.changing = 0;
const small = {a: 1, b: 2, c: 3};
const trapped = new Proxy({}, {get: () => 7}), plainProxy = new Proxy({x: 1}, {get: Reflect.get});

const orphan = Object.setPrototypeOf([], null), heir = [];
orphan[100000] = heir[100000] = 3;

// Until an array is this long, Ion takes every length for an int32.
heir.length = 2 ** 31;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(bySymbol(symbol), 1);
  assertEq(byName(n % 2 ? 'name' : newString('name')), 2);
  assertEq(byDigits([4, 5], n % 2 ? '1' : newString('1')), 5);
  assertEq(sparseOfOrphan(orphan), 3);
  assertEq(sparseOfHeir(heir), 3);
  assertEq(lengthOf([n]), 1);
  assertEq(throughTrap(trapped), 7);
  assertEq(throughProxy(plainProxy), 1);
  assertEq(isNullish(n % 2 ? null : undefined), true);
  assertEq(applyNothing(n % 2 ? null : undefined), 0);
  const fresh = function named(a) {};
  fresh();
  assertEq(describe(fresh), 'named1');
  assertEq(setPrototype(function() {}).prototype, keyed);
  assertEq(copy([1, 2]), 2);
  changing = n;
  assertEq(readGlobal(), n);
  assertEq(hasKey('abcdefg'[n % 7]), n % 7 < 3);
  assertEq(Object.getPrototypeOf(construct(Bare)), Object.prototype);
}
