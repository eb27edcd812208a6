// Integer arithmetic that can bail out

const cases = [
  // Each has its function, its operands and its result.
  [(a, b) => a + b, 7, 2, 9],
  [(a, b) => a - b, 7, 2, 5],
  [(a, b) => a * b, 7, 2, 14],
  [(a, b) => a / b, 8, 2, 4],
  [(a, b) => a % b, 7, 2, 1],
  [(a, b) => a >>> b, 7, 0, 7],
  [a => a / 4, 8, 0, 2],
  [a => a / 3, 9, 0, 3],
  [a => a % 4, 7, 0, 3],
  [a => a % 3, 7, 0, 1],
  [(a, b) => ((a >>> 0) / (b >>> 0)) | 0, 8, 2, 4],
  [(a, b) => (a >>> 0) % (b >>> 0), 7, 2, 1],
  [a => (((a & 255) >>> 0) / 3 + 1) | 0, 9, 0, 4],
  [a => (a >>> 0) % 3, 7, 0, 1],
];

with ({}) {}
for (const [compute, a, b, result] of cases) {
  for (let n = 0; n < 100; n++) {
    assertEq(compute(a, b), result);
  }
}
