// The tests that self-hosted code makes of its arguments

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const other = newGlobal({sameCompartmentAs: this});
const twice = x => 2 * x;
const numbers = new Uint8Array([1, 2]);

check(a => a.map(twice)[1], [4, [1, 2]]);
check(a => Array.prototype.map.call(a, twice)[1], [4, other.eval('[1, 2]')]);
check(a => Array.from(a)[1], [2, [1, 2]]);
check(a => Uint8Array.from(a)[1], [2, [1, 2]], [2, numbers]);
check(a => a.some(twice), [true, numbers]);
check(f => [1].some(f), [true, twice], [true, Math.abs], [true, twice.bind(null)]);
check(() => [1].some(x => x), [true]);
check((a, at) => (a.set(numbers, at), a[at]), [1, new Uint8Array(4), 2]);
