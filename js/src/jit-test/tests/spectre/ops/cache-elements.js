// Inline caches for dense and sparse elements, and for arguments objects

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const holey = [1, , 3];
const sparse = [];
sparse[1e6] = 1;

check((a, i) => a[i], [holey, 1], undefined);
check((a, i) => a[i], [holey, '2'], 3);
check((a, i) => a[i], [holey, -0], 1);
check((a, i) => i in a, [holey, 0], true);
check((a, i) => i in a, [holey, 1], false);
check((a, i) => a[i], [sparse, 1e6], 1);
check((a, i) => i in a, [sparse, 1e6], true);
check((a, i) => a[i] = 1, [sparse, 1e6], 1);
check((a, i) => i in a, [Object.setPrototypeOf(Object.assign([], sparse), null), 1e6], true);
check((a, i) => a[i] = 3, [holey, 2], 3);
check(a => a.slice(1).length, [[1, 2, 3]], 2);
check(a => a.push(a.shift()), [[1, 2, 3]], 3);
check(a => a.push(a.pop()), [[1, 2, 3]], 3);
check(a => a.map(x => x).length, [[1, 2, 3]], 3);
check((a, i) => (a.length = 1, a[i] = 5), [[1], 1], 5);

// An array's species can be a constructor of another realm.
const foreign = newGlobal({sameCompartmentAs: this}).Array(1, 2);
check(a => Array.prototype.map.call(a, x => x).length, [foreign], 2);

const args = (function() { return arguments; })(1, 2, 3);

check(a => a.length, [args], 3);
check((a, i) => a[i], [args, 1], 2);
check((a, i) => a[i], [args, 5], undefined);
check((a, i) => i in a, [args, 1], true);
check(a => Array.prototype.slice.call(a, 1).length, [args], 2);
check(a => Math.max(...a), [args], 3);
