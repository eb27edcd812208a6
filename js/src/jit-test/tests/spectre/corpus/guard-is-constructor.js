// Whether an object is a constructor
// tiers: baseline ion
// upstream: gap
// callee: from

function access(type) {
  return Array.from.call(type, [11, 12, 13])[2] & 1 ? 'yes' : 'no';
}

function List() {}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(List), 'yes');
}
