// Arguments that are passed on with apply
// tiers: baseline ion
// upstream: holds

function access() {
  return callees[turn++ % 8].apply(null, arguments) & 1 ? 'yes' : 'no';
}

const callees = [...'abcdefgh'].map(name => new Function(name, 'x', 'return x'));
let turn = 0;

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(12, 13), 'yes');
}
