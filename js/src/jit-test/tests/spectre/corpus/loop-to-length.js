// Loads in a loop that ends at the array's length
// tiers: baseline ion
// upstream: holds

function access(array) {
  let odd = 0;
  for (let i = 0; i < array.length; i++) {
    if (array[i] & 1) {
      odd++;
    }
  }
  return odd;
}

const array = Int32Array.of(10, 11, 12, 13);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array), 2);
}
