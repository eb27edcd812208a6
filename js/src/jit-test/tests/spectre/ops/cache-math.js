// Inline caches for the functions of Math

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const large = 2 ** 40;

check(x => Math.abs(x), [-1.5], 1.5);
check(x => Math.sqrt(x), [2.25], 1.5);
check(x => Math.sin(x), [-0], -0);
check(x => Math.fround(x), [1.5], 1.5);
check(x => Math.f16round(x), [1.5], 1.5);
check(x => Math.sign(x), [-1.5], -1);
check(x => Math.sign(x), [-0], -0);
check((y, x) => Math.atan2(y, x), [-0, 1.5], -0);
check((a, b) => Math.hypot(a, b), [1.5, 2], 2.5);
check((a, b) => Math.hypot(a, b, 0), [1.5, 2], 2.5);
check((a, b) => Math.hypot(a, b, 0, 0), [1.5, 2], 2.5);
check((a, b) => Math.min(a, b), [1.5, 2], 1.5);
check(a => Math.min(...a), [[3, 1, 2]], 1);
check(a => Math.min(...a), [[3, 1.5, 2]], 1.5);

// Each way to round has one op for an int32 result, and one for any other.
check(x => Math.floor(x), [1.5], 1);
check(x => Math.ceil(x), [1.5], 2);
check(x => Math.trunc(x), [1.5], 1);
check(x => Math.round(x), [1.5], 2);
check(x => Math.floor(x), [large + 0.5], large);
check(x => Math.ceil(x), [large + 0.5], large + 1);
check(x => Math.trunc(x), [large + 0.5], large);
check(x => Math.round(x), [large + 0.5], large + 1);
