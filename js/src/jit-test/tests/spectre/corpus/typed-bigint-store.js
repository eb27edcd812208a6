// Store to a BigInt64Array
// tiers: baseline ion
// upstream: holds

function access(array, i, value) {
  array[i] = value;
}

const array = new BigInt64Array(4);

with({}) {}
for (let n = 0; n < 100; n++) {
  access(array, 3, BigInt(n));
  assertEq(array[3], BigInt(n));
}
