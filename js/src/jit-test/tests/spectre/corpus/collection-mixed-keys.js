// A Map and a Set with keys of several types
// tiers: baseline ion
// upstream: gap in ion

function access(map, set, key) {
  return set.has(key) && map.has(key) && map.get(key) & 1 ? 'yes' : 'no';
}

const keys = ['a', 1, 2.5, {}, Symbol(), 3n, null, true, 'b'];
const map = new Map(keys.map(key => [key, 13]));
const set = new Set(keys);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(map, set, keys[n % keys.length]), 'yes');
}
