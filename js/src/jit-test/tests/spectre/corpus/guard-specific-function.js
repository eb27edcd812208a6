// Call of one known function
// tiers: baseline ion
// upstream: holds
// callee: read

function read(object) {
  return object.x;
}

function access(callee, object) {
  return callee(object) & 1 ? 'odd' : 'even';
}

const object = {
  a: 0,
  b: 0,
  c: 0,
  d: 0,
  x: 13
};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(read, object), 'odd');
}
