// Map.prototype.get
// tiers: baseline ion
// upstream: gap

function access(map, key) {
  return map.get(key) & 1 ? 'odd' : 'even';
}

const map = new Map([[1, 11], [2, 12], [3, 13]]);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(map, 3), 'odd');
}
