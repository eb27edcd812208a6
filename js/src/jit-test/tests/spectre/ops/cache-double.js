// Inline caches for arithmetic on doubles

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

check((a, b) => a + b, [7.5, 2], 9.5);
check((a, b) => a - b, [7.5, 2], 5.5);
check((a, b) => a * b, [7.25, 2], 14.5);
check((a, b) => a / b, [7.5, 2], 3.75);
check((a, b) => a % b, [7.5, 2], 1.5);
check((a, b) => a ** b, [1.5, 2], 2.25);
check((a, b) => a < b, [7.5, 2], false);
check((a, b) => Object.is(a, b), [0.5, -0], false);
check(a => +a, [7.5], 7.5);
check(a => -a, [7.5], -7.5);
check(a => ++a, [7.5], 8.5);
check(a => --a, [7.5], 6.5);
check(a => !a, [7.5], false);

// Operands that are converted first.
check((a, b) => a + b, [true, 0.5], 1.5);
check((a, b) => a + b, [undefined, 0.5], NaN);
check((a, b) => a * b, ['7.25', 2], 14.5);
check(a => parseInt(a), [7.5], 7);
check((a, b) => parseInt(a, 10) + b, ['75', 1], 76);
