// A rest parameter with more elements than its inline array holds
// tiers: ion
// upstream: gap

function access(first, ...rest) {
  kept = rest;
  return rest.length && rest[rest.length - 1].x & 1 ? 'odd' : 'even';
}

var kept;
const o = {x: 1};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(o, o, o, o, o, o, o, o, o, o), 'odd');
  assertEq(access(o, o), 'odd');
  assertEq(access(o), 'even');
}
