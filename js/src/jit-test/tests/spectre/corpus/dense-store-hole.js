// Store that fills a hole or appends
// tiers: baseline ion
// upstream: gap

function access(array, i, value) {
  array[i] = value;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  const array = [10, 11, , 13];
  const i = n % 2 ? 2 : 4;
  access(array, i, n);
  assertEq(array[i], n);
}
