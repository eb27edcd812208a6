// An ArrayBuffer's flags, behind a self-hosted class guard
// tiers: baseline ion
// upstream: gap
// callee: at

function access(array, i) {
  return array.at(i) & 1 ? 'odd' : 'even';
}

// `at` asks whether the buffer is detached, if the array has one.
const array = new Int32Array(new ArrayBuffer(16));
array[3] = 13;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3), 'odd');
}
