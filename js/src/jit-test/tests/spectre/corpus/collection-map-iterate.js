// Iteration over a Map
// tiers: baseline ion
// upstream: gap in baseline

function access(map) {
  let odd = 0;
  for (const value of map.values()) {
    if (value & 1) {
      odd++;
    }
  }
  return odd;
}

const map = new Map([[1, 11], [2, 12], [3, 13]]);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(map), 2);
}
