// Load through a cross-compartment wrapper
// tiers: baseline ion
// upstream: gap

function access(wrapper) {
  return wrapper.x & 1 ? 'odd' : 'even';
}

const other = newGlobal({sameZoneAs: this});
const wrapper = other.eval('({a: 0, b: 0, c: 0, d: 0, x: 13})');

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(wrapper), 'odd');
}
