// A Map with strings as keys
// tiers: baseline ion
// upstream: gap

function access(map, key) {
  return map.has(key) && map.get(key) & 1 ? 'yes' : 'no';
}

const map = new Map([['a', 12], ['b', 13]]);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(map, 'b'), 'yes');
}
