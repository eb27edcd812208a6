// Arguments of a function that C++ calls

function access(a, b, c, d, e, f) {
  return (a ? 1 : 0) + (f ? 2 : 0) + (new.target ? 4 : 0);
}

// Parsing calls its reviver from C++, as does a proxy that has no trap.
const proxy = new Proxy(access, {});

with({}) {}
for (let n = 0; n < 25; n++) {
  assertEq(JSON.parse('5', access), 0);
  assertEq(proxy(1, 2, 3, 4, 5, 6), 3);
  assertEq(typeof new proxy(1), 'object');
}
