// BigInts and byte orders in views

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const view = new DataView(new ArrayBuffer(16));
const words = new BigInt64Array(2);

check((x, little) => (view.setBigInt64(1, x, little), view.getBigInt64(1, little)),
      [-5n, -5n, true], [7n, 7n, false]);
check((x, little) => (view.setFloat64(1, x, little), view.getFloat64(1, little)),
      [1.5, 1.5, true], [NaN, NaN, false]);
check((i, x) => (words[i] = x, words[i]), [-5n, 1, -5n], [undefined, 2, 7n]);
