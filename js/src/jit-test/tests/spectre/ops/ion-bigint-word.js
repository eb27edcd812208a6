// Arithmetic on BigInts that fit a word

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

check((a, b) => a + b, [5n, 2n, 3n], [0n, -3n, 3n]);
check((a, b) => a - b, [-1n, 2n, 3n], [4n, 7n, 3n]);
check((a, b) => a * b, [6n, 2n, 3n]);
check((a, b) => a / b, [2n, 7n, 3n]);
check((a, b) => a % b, [1n, 7n, 3n]);
check((a, b) => a ** b, [343n, 7n, 3n]);
check((a, b) => a << b, [56n, 7n, 3n], [3n, 7n, -1n]);
check((a, b) => a >> b, [3n, 7n, 1n], [14n, 7n, -1n]);
check(a => a / BigInt(-1), [-7n, 7n]);
check(a => a % 4n, [3n, 7n], [-3n, -7n]);
check(a => -a, [-(2n ** 70n), 2n ** 70n], [-(2n ** 63n), 2n ** 63n], [0n, 0n]);
