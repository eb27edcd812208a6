// Getter and setter with formals that get no argument
// tiers: baseline
// upstream: gap
// callee: last

function access(object) {
  object.x = 11;
  return object.x;
}

function last(a, b, c, d, e, f, g, h) {
  return h === undefined ? 'missing' : 'given';
}

const object = Object.defineProperty({}, 'x', {get: last, set: last});

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'missing');
}
