// Load from a dense array with holes
// tiers: baseline ion
// upstream: holds

function access(array, i) {
  return array[i] === undefined ? 'hole' : 'value';
}

const array = [10, 11, , 13];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(array, 2 + n % 2), n % 2 ? 'value' : 'hole');
}
