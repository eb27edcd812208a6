// An arguments object that is passed on with apply
// tiers: baseline ion
// upstream: gap

function access(callee) {
  escaped = arguments;
  return callee.apply(null, arguments) & 1 ? 'yes' : 'no';
}

let escaped;
function last(a, b) {
  with({}) {}
  return a && b;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(last, 13), 'yes');
}
