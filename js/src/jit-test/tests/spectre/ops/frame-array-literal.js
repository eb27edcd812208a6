// An array literal that lies in Baseline's frame while its elements are computed

function pair(first, list) {
  return [first, list[0]];
}

const lists = [[], [1], ['a', 'b'], [{}]];

with ({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(pair(n, lists[n & 3]).length, 2);
}
