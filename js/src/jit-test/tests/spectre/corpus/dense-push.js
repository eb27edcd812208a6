// Array.prototype.push
// tiers: baseline ion
// upstream: holds

function access(array, value) {
  array.push(value);
}

const array = [10, 11, 12, 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  array.length = 3;
  access(array, n);
  assertEq(array[3], n);
}
