// Tests for null and for falsity, once an object emulates undefined

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const [dda, object] = [createIsHTMLDDA(), {}];
const objects = [[true, dda], [false, object], [false, new Proxy({}, {})]];
const values = [...objects, [false, 1]];

check(x => x == null, ...values);
check(x => { if (x == null) { return isFinite(1); } return false; }, ...values);
check(x => !x, ...values, [true, null], [true, ''], [false, 1n]);

// Reading a property gives Ion the object unboxed.
check(x => (x.y, x == null), ...objects.slice(0, 2));
check(x => { x.y; if (x == null) { return isFinite(1); } return false; }, ...objects.slice(0, 2));
check(x => (x.y, !x), ...objects.slice(0, 2));
