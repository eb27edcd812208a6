// Array.prototype.pop
// tiers: baseline ion
// upstream: gap

function access(array) {
  return array.pop() & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access([10, 11, 12, 13]), 'odd');
}
