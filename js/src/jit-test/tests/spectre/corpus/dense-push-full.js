// Push onto an array that is full, then a load of the new element
// tiers: baseline ion
// upstream: gap

function access(array, value) {
  return array[array.push(value) - 1] & 1 ? 'odd' : 'even';
}

// Six elements fill such a literal.
with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access([1, 2, 3, 4, 5, 6], 11), 'odd');
}
