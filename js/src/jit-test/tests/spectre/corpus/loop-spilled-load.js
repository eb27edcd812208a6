// Loads in a loop, with the length on the stack
// tiers: baseline ion
// upstream: holds

// The call to Math.cos leaves no register to the hoisted length.
function access(array, count) {
  let large = 0;
  for (let i = 0; i < count; i++) {
    if (Math.cos(i) < array[i]) {
      large++;
    }
  }
  return large;
}

const array = [0, 11, 12, 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 4), 3);
}
