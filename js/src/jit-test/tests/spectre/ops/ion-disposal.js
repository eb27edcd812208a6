// Explicit resource management

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

let disposed = 0;
const resource = {[Symbol.dispose]() { disposed++; }};
check(r => { { using held = r; } return disposed > 0; }, [true, resource]);
assertEq(disposed, 100);
