// The implicit `this` of a call inside `with`
// tiers: baseline ion
// upstream: gap in baseline
// callee: read

function read() {
  return this.x & 1 ? 'odd' : 'even';
}

const scope = {
  x: 13,
  read
};

// Ion compiles no `with`, but does compile a function that is inside one.
with(scope) {
  var access = function access() {
    return read();
  };
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(), 'odd');
}
