// Inline caches for BigInts of one digit

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

check((a, b) => a + b, [7n, 2n], 9n);
check((a, b) => a - b, [7n, 2n], 5n);
check((a, b) => a * b, [7n, 2n], 14n);
check((a, b) => a / b, [7n, 2n], 3n);
check((a, b) => a % b, [7n, 2n], 1n);
check((a, b) => a ** b, [7n, 2n], 49n);
check((a, b) => a << b, [7n, 2n], 28n);
check((a, b) => a >> b, [7n, 2n], 1n);
check(a => -a, [7n], -7n);
check(a => ++a, [7n], 8n);
check(a => --a, [7n], 6n);
check(a => !a, [7n], false);
check((a, b) => a < b, [7n, 2], false);
check((a, b) => a < b, [7n, 7.5], true);
