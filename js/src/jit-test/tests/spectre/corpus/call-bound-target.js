// Bound function whose target is no script
// tiers: baseline
// upstream: holds

function access(callee) {
  return callee() & 1 ? 'odd' : 'even';
}

const eleven = () => 11;
const callees = [eleven, new Proxy(eleven, {})].map(target => target.bind(null));

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(callees[n % 2]), 'odd');
}
