// Holes, sparse elements and slices

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const sparse = [];
sparse[1e6] = 1;

check((a, i) => a[i], [1, sparse, 1e6], [undefined, sparse, 5]);
check((a, i) => i in a, [true, sparse, 1e6], [false, sparse, 5]);
check((a, i) => a[i] = 1, [1, sparse, 1e6], [1, sparse, 2e6]);
check((a, i) => a[i], [1, [1, , 'c'], 0], ['c', [1, , 'c'], 2]);
check((a, i) => a[i], [1, [1, , 3], 0], [undefined, [1, , 3], 1], [undefined, [1], 5]);
check((a, i) => i in a, [true, [1, , 3], 0], [true, [1, , 3], 2]);
check((a, i) => i in a, [true, [1, , 3], 0], [false, [1, , 3], 1], [false, [1], 5]);
check(a => 100000 in a, [false, [1]]);
check((a, i, x) => a[i] = x, [1, [0, 0], 1, 1], ['a', [0, 0], 1, 'a']);
check((i, x) => { const a = []; a[i] = x; return a[i]; }, [1, 0, 1], ['a', 2, 'a']);
check(i => { const a = []; a[i] = i + 1; return a[i]; }, [1, 0], [3, 2]);
check(a => a.slice(1)[0], [2, [1, 2]]);
check(a => a[0] + a[1] + a[2], [6, [1, 2, 3]]);
check((a, i) => a[i] + a[i + 1] + a[i + 2], [6, [1, 2, 3], 0]);
check((a, from, to) => {
  let sum = 0;
  for (let i = from | 0; i < to; i++) {
    sum += a[i];
  }
  return sum;
}, [0, [1, 2, 3], 1, 1], [2, [1, 2, 3], 1, 2], [0, [1, 2, 3], 2, 2]);
