// The keys of an object that is no proxy
// tiers: baseline ion
// upstream: gap in ion

function access(object) {
  return Object.keys(object).length & 1 ? 'yes' : 'no';
}

const object = {a: 0, b: 0, c: 0};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), 'yes');
}
