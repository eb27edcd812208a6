// Store that fills a hole or appends
// tiers: baseline ion
// upstream: gap

function access(array, i, value) {
  array[i] = value;
  return array[i - 1] ? 'set' : 'hole';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  const array = [10, 11, , 13];
  const i = [2, 4, 5][n % 3];
  assertEq(access(array, i, n), i == 5 ? 'hole' : 'set');
  assertEq(array[i], n);
}
