// Arguments that are passed on with apply
// tiers: baseline ion
// upstream: gap

function access(callee) {
  return callee.apply(null, arguments) & 1 ? 'yes' : 'no';
}

const callees = [];
for (let k = 0; k < 8; k++) {
  callees.push(new Function('callee', 'x', 'return callee && x'));
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(callees[n % 8], 13), 'yes');
}
