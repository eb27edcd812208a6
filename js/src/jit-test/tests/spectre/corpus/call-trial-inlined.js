// Call of a function that has inline caches for this caller
// tiers: baseline
// upstream: gap
// callee: read

function access(object) {
  return read(object) & 1 ? 'odd' : 'even';
}

function read(object) {
  return object.x;
}

// Only a callee that has seen several shapes is worth that.
with({}) {}
for (let n = 0; n < 20; n++) {
  assertEq(read(n % 2 ? {y: 0, x: 11} : Object.create({x: 11})), 11);
}

const object = {x: 11};
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'odd');
}
