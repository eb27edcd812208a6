// Object from element zero, which an empty array lacks
// tiers: baseline ion
// upstream: gap

function access(array) {
  return array[0].value & 1 ? 'odd' : 'even';
}

const array = [{value: 13}];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array), 'odd');
}
