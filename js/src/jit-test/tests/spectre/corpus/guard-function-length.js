// Length of a function, behind a class guard
// tiers: baseline ion
// upstream: gap

function access(callee) {
  return callee.length & 1 ? 'odd' : 'even';
}

// A fresh function each time, since a read may give it an own `length`.
with({}) {}
for (let n = 0; n < 100; n++) {
  const callee = (a, b, c) => a;
  callee();
  assertEq(access(callee), 'odd');
}
