// Function.prototype.apply with an array
// tiers: baseline ion
// upstream: gap

function third(a, b, c) {
  return a & c & 1 ? 'odd' : 'even';
}

function access(callee, array) {
  return callee.apply(null, array);
}

const array = [11, 12, 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(third, array), 'odd');
}
