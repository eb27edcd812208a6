// A Float64Array element that is boxed and unboxed, then used as an object by way of a slot
// tiers: baseline ion
// upstream: holds

function access(array, i, other, target, source) {
  const number = other === undefined ? array[i] : other;
  target.value = number + 0.5;
  const value = source.value;
  return typeof value === 'object' && value.x & 1 ? 'odd' : 'even';
}

const array = Float64Array.of(0.25, 0.5, 0.75, 1.25);
const target = {
  value: 0.5
};
const sources = [target, {value: {x: 13}}];

with({}) {}
for (let n = 0; n < 100; n++) {
  const other = n % 3 ? undefined : 0.25;
  assertEq(
      access(array, 3, other, target, sources[n % 2]), n % 2 ? 'odd' : 'even');
}
