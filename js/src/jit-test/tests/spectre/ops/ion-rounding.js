// Rounding and clamping of numbers

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

check(x => Math.floor(x), [1, 1.5], [-2, -1.5]);
check(x => Math.ceil(x), [2, 1.5], [-1, -1.5]);
check(x => Math.round(x), [2, 1.5], [-1, -1.5]);
check(x => Math.trunc(x), [1, 1.5], [-1, -1.5]);
check(x => Math.floor(Math.fround(x)), [1, 1.5], [-2, -1.5]);
check(x => Math.ceil(Math.fround(x)), [2, 1.5], [-1, -1.5]);
check(x => Math.round(Math.fround(x)), [2, 1.5], [-1, -1.5]);
check(x => Math.trunc(Math.fround(x)), [1, 1.5], [-1, -1.5]);
check(x => Math.round(x), [2 ** 40, 2 ** 40 + 0.25], [-0, -0.25]);
check(x => Math.fround(Math.round(Math.fround(x))), [2 ** 40, 2 ** 40], [-0, -0.25]);
check(x => parseInt(x), [1, 1.5], [0, 0.5]);
check(s => parseInt(s), [7, '7'], [12, '12px']);
check(x => { const y = x * 1.5; return y ? y : 0; }, [2.25, 1.5], [0, NaN]);
check(n => Atomics.isLockFree(n), [true, 4], [false, 3]);

const bytes = new Uint8ClampedArray(1);
check(x => (bytes[0] = x, bytes[0]), [255, 300], [7, 7]);
check(x => (bytes[0] = x + 1, bytes[0]), [255, 300], [8, 7]);
check(x => (bytes[0] = x + 1, bytes[0]), [255, 300.5], [2, 1.5]);
