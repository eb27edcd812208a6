// A Float64Array element, boxed and used as an object
// tiers: baseline ion
// upstream: gap in baseline

function access(array, i, object, useElement) {
  const value = useElement ? array[i] : object;
  return typeof value === 'object' && value.x & 1 ? 'odd' : 'even';
}

const array = Float64Array.of(0.25, 0.5, 0.75, 1.5);
const object = {
  x: 13
};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 3, object, n % 2), n % 2 ? 'even' : 'odd');
}
