// Comparing, testing and truncating doubles and floats

const {fround, max, min, pow} = Math;
const cases = [
  // Each has its function, and its result for 2.25 and 4.5.
  [(a, b) => a == b, false],
  [(a, b) => a < b ? 1 : 2, 1],
  [(a, b) => fround(a) == fround(b), false],
  [(a, b) => fround(a) < fround(b) ? 1 : 2, 1],
  [a => a ? 1 : 2, 1],
  [a => fround(a) ? 1 : 2, 1],
  [a => !a, false],
  [a => !fround(a), false],
  [(a, b) => min(a, b), 2.25],
  [(a, b) => fround(max(fround(a), fround(b))), 4.5],
  [a => pow(a, 0.5), 1.5],
  [a => a | 0, 2],
  [a => (a * 2 ** 64) | 0, 0],
];

with ({}) {}
for (const [compute, result] of cases) {
  for (let n = 0; n < 100; n++) {
    assertEq(compute(2.25, 4.5), result);
  }
}
