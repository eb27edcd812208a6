// Inline caches for arithmetic on int32

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

check((a, b) => a + b, [7, 2], 9);
check((a, b) => a - b, [7, 2], 5);
check((a, b) => a * b, [7, 2], 14);
check((a, b) => a / b, [8, 2], 4);
check((a, b) => a % b, [7, 2], 1);
check((a, b) => a ** b, [7, 2], 49);
check((a, b) => a >>> b, [7, 2], 1);
check((a, b) => a < b, [7, 2], false);
check(a => -a, [7], -7);
check(a => ++a, [7], 8);
check(a => --a, [7], 6);
check(a => !a, [7], false);
check(a => Math.abs(a), [-7], 7);
check(a => Math.clz32(a), [7], 29);
check(a => Atomics.isLockFree(a), [4], true);

// Operands that are converted first.
check((a, b) => a + b, [true, 2], 3);
check((a, b) => a + b, [null, 2], 2);
check((a, b) => a | b, [undefined, 2], 2);
check((a, b) => a | b, [7.5, 8], 15);
check((a, b) => a * b, ['7', 2], 14);
check((a, b) => a * b, ['-7', 2], -14);
