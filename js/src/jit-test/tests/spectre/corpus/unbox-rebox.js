// An object that is unboxed, boxed again and then used
// tiers: baseline ion
// upstream: gap in baseline

function access(object) {
  return Object(object).x & 1 ? 'odd' : 'even';
}

const object = {x: 13};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'odd');
}
