// |jit-test| --ion-check-range-analysis
// The assertions that check range analysis

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

check(x => (x & 15) + 1, [4, 3]);
check(x => Math.abs(x) + 0.5, [2, -1.5]);
check(x => Math.fround(Math.abs(Math.fround(x)) + Math.fround(0.5)), [2, -1.5]);
check(x => Math.fround(Math.fround(x & 15) * Math.fround(0.5)), [1.5, 3]);
