// Lookup in a Map that has no table yet
// tiers: baseline ion
// upstream: gap

function access(map, key) {
  return map.has(key) ? 'present' : 'absent';
}

const map = new Map();

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(map, n), 'absent');
}
