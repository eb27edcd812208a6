// Loads in a loop whose bounds check is hoisted
// tiers: baseline ion
// upstream: holds

function access(array, count) {
  let odd = 0;
  for (let i = 0; i < count; i++) {
    if (array[i] & 1) {
      odd++;
    }
  }
  return odd;
}

const array = [10, 11, 12, 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 4), 2);
}
