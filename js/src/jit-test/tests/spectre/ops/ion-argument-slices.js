// Slices and holes of the arguments

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

let escaped;

function fromFrame(from, to) {
  return Array.prototype.slice.call(arguments, from, to).length;
}
function fromObject() {
  escaped = arguments;
  return Array.prototype.slice.call(arguments, 1).length;
}
function inlined(from, to) {
  return Array.prototype.slice.call(arguments, from, to).length;
}
function at(i) {
  return arguments[i];
}

check(fromFrame, [2, 1, 3], [1, -1, 3], [0, 2, 1]);
check(fromObject, [2]);
check((from, to) => inlined(from, to, 0), [2, 1, 3], [1, -1, 3], [0, 2, 1]);
check(at, [7, 1, 7], [undefined, 5]);
