// Objects that Ion allocates inline

const prototype = {inherited: 1};

function add(a, b) {
  return a + b;
}

function makeArrays(length) {
  return [new Array(3), new Array(length), [length]];
}

function makeTypedArrays(length) {
  return [new Int8Array(4), new Int8Array(400), new Int8Array(length)];
}

function makeCollections(entries) {
  return [new Map(), new Set(), new Map(entries), new Set(entries)];
}

function makeOthers(text) {
  return [Object.create(prototype), new String(text), /a/g, text[Symbol.iterator](), {text}];
}

function bindKnown(first) {
  return add.bind(null, first);
}

function bindAny(target) {
  return target.bind(null, 1, 2, 3, 4);
}

function makeBigInts(signed, unsigned) {
  return [signed[0], unsigned[0]];
}

const signed = new BigInt64Array([-5n]), unsigned = new BigUint64Array([5n]);

with({}) {}
for (let n = 0; n < 100; n++) {
  const length = n % 3;
  assertEq(makeArrays(length).map(array => array.length).join(), `3,${length},1`);
  assertEq(makeTypedArrays(length).map(array => array.length).join(), `4,400,${length}`);
  const collections = makeCollections(n % 2 ? [[1, 2]] : undefined);
  assertEq(collections.map(collection => collection.size).join(), n % 2 ? '0,0,1,1' : '0,0,0,0');
  const [heir, wrapper, regexp, iterator, literal] = makeOthers('abc');
  assertEq(heir.inherited + wrapper.length + literal.text.length, 7);
  assertEq(regexp.test(iterator.next().value), true);
  assertEq(bindKnown(n)(1), n + 1);
  assertEq(bindAny(n % 2 ? add : Math.min)(), n % 2 ? 3 : 1);
  assertEq(makeBigInts(signed, unsigned).join(), '-5,5');
}
