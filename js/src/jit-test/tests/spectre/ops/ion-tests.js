// Ion's branches on a value's truth, and on comparisons with constants

function anyTruth(value) {
  return value ? 'yes' : 'no';
}

function objectTruth(object) {
  const copy = Object(object);
  copy.x;
  return copy ? 'yes' : 'no';
}

function bigIntTruth(a, b) {
  return a ** b ? 'yes' : 'no';
}

function wordTruth(a, b) {
  return a - b ? 'yes' : 'no';
}

const longs = new BigInt64Array([0n, 5n]);

function longTruth(index) {
  return longs[index] ? 'yes' : 'no';
}

function longOrder(index) {
  return longs[index] < longs[1] ? 'yes' : 'no';
}

function isThree(value) {
  return value === 3 ? 'yes' : 'no';
}

function isTrue(value) {
  return value === true ? 'yes' : 'no';
}

function select(value) {
  switch (value) {
    case 0: return 'zero';
    case 1: return 'one';
    case 2: return 'two';
    default: return 'other';
  }
}

const undetectable = createIsHTMLDDA();
const truthy = [{}, 'a', 1, 0.5, 1n, true, Symbol(), new Proxy({}, {})];
const falsy = [undetectable, '', 0, NaN, 0n, false, null, undefined];
const keys = [0, numberToDouble(1), 2, 'x'], names = ['zero', 'one', 'two', 'other'];

with({}) {}
for (let n = 0; n < 100; n++) {
  const odd = n % 2, answer = odd ? 'yes' : 'no';
  assertEq(anyTruth((odd ? truthy : falsy)[(n >> 1) % 8]), answer);
  assertEq(objectTruth(odd ? {} : undetectable), answer);
  assertEq(bigIntTruth(odd ? 3n : 0n, 100n), answer);
  assertEq(wordTruth(BigInt(odd), 0n), answer);
  assertEq(longTruth(odd), answer);
  assertEq(longOrder(1 - odd), answer);
  assertEq(isThree(odd ? 3 : 'x'), answer);
  assertEq(isTrue(odd ? true : 'x'), answer);
  assertEq(select(keys[n % 4]), names[n % 4]);
}
