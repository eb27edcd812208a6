// A Float64Array element, used as an object by way of a slot
// tiers: baseline ion
// upstream: gap

function access(array, i, target, source) {
  target.value = array[i];
  const value = source.value;
  return typeof value === 'object' && value.x & 1 ? 'odd' : 'even';
}

const array = Float64Array.of(0.25, 0.5, 0.75, 1.5);
const target = {
  value: 0.5
};
const sources = [target, {value: {x: 13}}];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3, target, sources[n % 2]), n % 2 ? 'odd' : 'even');
}
