// The copy of a spread array that is short or empty
// tiers: baseline ion
// upstream: gap

function first(a, b) {
  with({}) {}
  return a && a.x & 1 ? 'odd' : 'even';
}

function access(array) {
  return first(...array);
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access([{x: 1}, {x: 1}]), 'odd');
  assertEq(access([{x: 1}]), 'odd');
  assertEq(access([]), 'even');
}
