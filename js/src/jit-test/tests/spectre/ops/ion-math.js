// Ion's absolute values, powers, signs and remainders

function onIntegers(x, y) {
  return Math.abs(x) + x ** y + 2 ** y;
}

function signAsDouble(x) {
  return Math.sign(x);
}

function signAsInteger(x) {
  return Math.sign(x);
}

function remainder(x) {
  return x % 4;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(onIntegers(n % 2 ? 3 : -3, 2), 16);
  assertEq(signAsDouble(n % 2 ? -0.5 : NaN), n % 2 ? -1 : NaN);
  assertEq(signAsInteger(n % 2 ? -0.5 : 0.5), n % 2 ? -1 : 1);
  assertEq(remainder(n + 0.5), n % 4 + 0.5);
}
