// An arguments object that is passed on with apply
// tiers: baseline ion
// upstream: gap in baseline
// needs: none in ion

function access() {
  escaped = arguments;
  return last.apply(null, arguments) & 1 ? 'yes' : 'no';
}

let escaped;
function last(a, b) {
  with({}) {}
  return b;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(12, 13), 'yes');
}
