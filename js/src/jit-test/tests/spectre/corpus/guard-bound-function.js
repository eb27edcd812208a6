// Call of a bound function
// tiers: baseline ion
// upstream: holds

function access(callee) {
  return callee() & 1 ? 'odd' : 'even';
}

const third = (a, b, c) => c;
const callees = [third.bind(null, 0, 0, 11), third.bind(null, 0, 0, 13)];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(callees[n % 2]), 'odd');
}
