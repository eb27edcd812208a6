// Object from the first argument, which a call may lack
// tiers: baseline ion
// upstream: gap

function access() {
  return arguments.length > 0 && arguments[0].value & 1 ? 'odd' : 'even';
}

const object = {value: 13};

with({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(n & 1 ? access(object) : access(), n & 1 ? 'odd' : 'even');
}
