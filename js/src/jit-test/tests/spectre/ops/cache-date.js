// Inline caches for dates

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const date = new Date(2020, 1, 2, 3, 4, 5);

check(d => d.getFullYear(), [date], 2020);
check(d => d.getHours(), [date], 3);
check(d => d.getMinutes(), [date], 4);
check(d => d.getSeconds(), [date], 5);
check(t => new Date(t).getTime(), [1000.5], 1000);
check(s => Date.parse(s), ['1970-01-01T00:00:01Z'], 1000);
