// Atomic operations on bits, which loop until their exchange succeeds

const ints = new Int32Array(4), longs = new BigInt64Array(4);
const flipInt = i => Atomics.xor(ints, i, 1);
const flipLong = i => Atomics.xor(longs, i, 1n);

with ({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(flipInt(2), n % 2);
  assertEq(flipLong(2), BigInt(n % 2));
}
