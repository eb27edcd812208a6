// Missing arguments of a sort's comparator

function access(a, b, c, d, e, f) {
  return f ? 0 : a - b;
}

function sorted(comparator) {
  return [3, 1, 2].sort(comparator).join();
}

with({}) {}
for (let n = 0; n < 25; n++) {
  assertEq(sorted(access), '1,2,3');
  assertEq(sorted((a, b) => b - a), '3,2,1');
}
