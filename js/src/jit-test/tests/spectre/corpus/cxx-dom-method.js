// The result of a DOM method
// tiers: baseline ion
// upstream: holds
// needs: none

function access(object) {
  return object.doFoo(1, 2, 3) & 1 ? 'odd' : 'even';
}

const object = new FakeDOMObject();

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'odd');
}
