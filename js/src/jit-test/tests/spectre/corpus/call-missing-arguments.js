// Call with fewer arguments than formals
// tiers: baseline
// upstream: gap
// callee: last

function access(callee) {
  return callee(11);
}

function last(a, b, c, d, e, f, g, h) {
  return h === undefined ? 'missing' : 'given';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(last), 'missing');
}
