// Store to a dense array
// tiers: baseline ion
// upstream: gap

function access(array, i, value) {
  array[i] = value;
}

const array = [10, 11, 12, 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  access(array, 3, n);
  assertEq(array[3], n);
}
