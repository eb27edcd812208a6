// The parts of a date

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const date = new Date(2020, 1, 2, 3, 4, 5);
const invalid = new Date(NaN);

check(d => d.getHours(), [3, date], [NaN, invalid]);
check(d => d.getMinutes(), [4, date], [NaN, invalid]);
check(d => d.getSeconds(), [5, date], [NaN, invalid]);
check(time => new Date(time).getTime(), [1, 1.5], [NaN, 1e16]);
check(d => d.getTime(), [date.getTime(), date]);

let escaped;
check(time => (escaped = new Date(time)).getTime(), [1, 1.5], [NaN, 1e16]);
