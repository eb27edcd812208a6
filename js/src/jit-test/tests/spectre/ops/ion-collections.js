// Lookups in maps and sets, by each kind of key

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const [object, large] = [{}, 2n ** 70n];
const keys = [1, 1.5, 'a', Symbol.iterator, object, large];
const map = new Map(keys.map((key, i) => [key, i]));
const set = new Set(keys);

check(key => map.get(key), [0, 1], [1, 1.5], [undefined, 2]);
check(key => map.has(key), [true, 1], [false, 2]);
check(key => set.has(key), [true, object], [false, {}]);
check(key => map.get(key), [5, large], [undefined, 1n]);
check(key => map.has(key), [true, large], [false, 1n]);
check(key => set.has(key), [true, large], [false, 1n]);
check(key => set.has(key), [true, newString('a')], [false, 'b']);
check(key => map.get(key), ...keys.map((key, i) => [i, key]));
check(key => map.has(key), ...keys.map(key => [true, key]));
check(key => set.has(key), ...keys.map(key => [true, key]));

const weak = new WeakMap([[object, 1]]);
check(key => weak.has(key), [true, object], [false, {}]);
