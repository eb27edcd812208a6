// Loads in a loop that counts down
// tiers: baseline ion
// upstream: holds

function access(array, last) {
  let odd = 0;
  for (let i = last; i >= 0; i--) {
    if (array[i] & 1) {
      odd++;
    }
  }
  return odd;
}

const array = Int32Array.of(10, 11, 12, 13);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3), 2);
}
