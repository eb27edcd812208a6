// A rest parameter with more elements than its inline array holds
// tiers: ion
// upstream: gap

function access(first, ...rest) {
  globalThis.kept = rest;
  return rest[rest.length - 1].x;
}

const o = {x: 1};

// The checker varies the count only if it sees Ion pass it. Two callees keep `access` from being inlined.
const callees = [access, (first, second) => second.x];

function call(callee) {
  return callee(o, o) + callee(o, o, o, o, o, o, o, o, o, o);
}

with({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(call(callees[n % 2]), 2);
}
