// Spread of an array with holes, whose loop Ion enters in its middle
// tiers: ion
// upstream: gap

function callee(first) {
  with({}) {}
  return first & 1 ? 'odd' : 'even';
}

const holey = [13];
holey.length = 30;

function access() {
  return callee(...holey);
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(), 'odd');
}
