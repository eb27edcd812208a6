// A resizable typed array in self-hosted code
// tiers: baseline ion
// upstream: gap
// callee: at

function access(array, i) {
  return array.at(i) & 1 ? 'yes' : 'no';
}

const array = new Int32Array(new ArrayBuffer(16, {maxByteLength: 32}));
array[3] = 13;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3), 'yes');
}
