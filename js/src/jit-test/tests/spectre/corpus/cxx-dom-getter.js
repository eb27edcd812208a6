// The result of a DOM getter
// tiers: baseline ion
// upstream: holds
// needs: none

function access(object) {
  return object.x > 3 ? 'large' : 'small';
}

const object = new FakeDOMObject();

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'large');
}
