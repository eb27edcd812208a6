// A walk of the prototype chain for `instanceof`
// tiers: baseline ion
// upstream: holds

class Base {}
class Derived extends Base {}

function access(object, type) {
  return object instanceof type ? 'inside' : 'outside';
}

const objects = [{}, new Derived()];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(objects[n % 2], Base), n % 2 ? 'inside' : 'outside');
}
