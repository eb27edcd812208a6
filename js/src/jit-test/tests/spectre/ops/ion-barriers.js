// Ion's barriers on stores of objects, strings and BigInts

const holder = {object: null, string: null, bigInt: null, value: null};
const array = [null, null, null, null];

function store(text, bigInt, value) {
  array[0] = holder.object = {text};
  array[1] = holder.string = text + text;
  array[2] = holder.bigInt = bigInt * bigInt;
  array[3] = holder.value = value;
}

minorgc();

with({}) {}
for (let n = 0; n < 100; n++) {
  const value = n % 2 ? [n] : n;
  store('n' + n, BigInt(n), value);
  assertEq(array[0].text, 'n' + n);
  assertEq(array[1], `n${n}n${n}`);
  assertEq(array[2], BigInt(n * n));
  assertEq(array[3], value);
  assertEq(holder.object, array[0]);
}
