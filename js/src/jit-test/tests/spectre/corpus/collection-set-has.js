// Set.prototype.has
// tiers: baseline ion
// upstream: gap

function access(set, key) {
  return set.has(key) ? 'present' : 'absent';
}

const set = new Set(['a', 'b', 'c']);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(set, n % 2 ? 'c' : 'd'), n % 2 ? 'present' : 'absent');
}
