// Loads with one index from a long and a short array, whose checks are hoisted
// tiers: baseline ion
// upstream: holds

function access(long, short, count) {
  let odd = 0;
  for (let i = 0; i < count; i++) {
    if ((long[i] + short[i]) & 1) {
      odd++;
    }
  }
  return odd;
}

const long = Int32Array.of(0, 0, 0, 0, 0, 0, 0, 0);
const short = Int32Array.of(10, 11, 12, 13);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(long, short, 4), 2);
}
