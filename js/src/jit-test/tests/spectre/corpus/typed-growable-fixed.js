// Store to a view of fixed length on a growable shared buffer
// tiers: baseline ion
// upstream: gap

function access(array, i) {
  array[i] = 1;
}

const array = new Int8Array(new SharedArrayBuffer(32, {maxByteLength: 64}), 8, 2);

with({}) {}
for (let n = 0; n < 100; n++) {
  access(array, 1);
  // It is within the buffer.
  access(array, 7);
}
assertEq(array.join(), '0,1');
