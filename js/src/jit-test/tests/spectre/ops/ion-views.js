// Lengths and parts of typed arrays and DataViews in Ion

const buffer = new ArrayBuffer(16, {maxByteLength: 32});
const tracking = new Int16Array(buffer), view = new DataView(buffer, 4);
const signed = new BigInt64Array(1), unsigned = new BigUint64Array([7n]);

function measure() {
  return [tracking.length, tracking.byteLength, view.byteLength, view.byteOffset].join();
}

function last(array) {
  return array.at(-1);
}

function copyPart(target, source, start) {
  target.set(source.subarray(start), 1);
  return target[1];
}

function storeLong(value) {
  signed[0] = value;
  return unsigned[0] + 1n;
}

const target = new Int8Array(8), source = new Int8Array([1, 2, 3]);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(measure(), '8,16,12,4');
  assertEq(last(tracking), 0);
  assertEq(copyPart(target, source, n % 2 ? 1 : -1), n % 2 ? 2 : 3);
  assertEq(storeLong(BigInt(-n)), 8n);
  assertEq(signed[0], BigInt(-n));
}
