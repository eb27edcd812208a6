// Comparisons of BigInts

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const large = 2n ** 130n;
check((a, b) => a < b, [true, large, large + 1n], [false, large, -large], [true, 1n, large]);
check((a, b) => a < b, [true, 1n, 2], [false, large, 2], [true, -3n, -2]);
check((a, b) => a < b ? 'less' : 'more', ['less', 1n, 2], ['more', large, 2]);
check(a => a > 5 ? 'more' : 'less', ['less', 1n], ['more', large]);
