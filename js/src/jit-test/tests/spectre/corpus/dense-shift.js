// Array.prototype.shift
// tiers: baseline ion
// upstream: holds

function access(array) {
  return array.shift() & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access([11, 12, 13, 14]), 'odd');
}
