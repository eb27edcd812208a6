// |jit-test| --no-sse41
// Clipping a time on a CPU with no instruction to round

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

check(time => new Date(time).getTime(), [1, 1.5], [NaN, 1e16], [0, -0]);
