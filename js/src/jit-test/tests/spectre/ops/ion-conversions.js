// Ion's conversions between numbers, strings and booleans

const integers = new Int32Array(4), halves = new Float16Array(1);

function elementAt(array, index) {
  return array[index];
}

function elementAtDouble(array, index) {
  return array[index * 0.5];
}

function elementAtFloat(array, index) {
  return array[Math.fround(index)];
}

function typedElementAt(index) {
  return integers[index];
}

function join(boolean, integer, double) {
  return [boolean + '', integer + '', double + ''].join();
}

function template(value) {
  return `${value}`;
}

function fromStrings(integer, double) {
  return (integer * 2) + (double - 0.25);
}

function toHalf(double) {
  halves[0] = double;
  return halves[0];
}

const array = [10, 11, 12];
const values = ['a', 7, 0.5, undefined, null, true, false, 3n];
const printed = ['a', '7', '0.5', 'undefined', 'null', 'true', 'false', '3'];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(elementAt(array, numberToDouble(1)), 11);
  assertEq(elementAtDouble(array, 4), 12);
  assertEq(elementAtFloat(array, numberToDouble(2)), 12);
  assertEq(typedElementAt(n % 2 + 0.5), undefined);
  assertEq(join(n % 2 == 0, n, n + 0.5), `${n % 2 == 0},${n},${n}.5`);
  assertEq(template(values[n % 8]), printed[n % 8]);
  assertEq(fromStrings(n % 2 ? '2' : '+2', '0.75'), 4.5);
  assertEq(toHalf(n + 0.001), Math.f16round(n + 0.001));
}
