// The result of a native getter, in an inline cache
// tiers: baseline ion
// upstream: holds

function access(object) {
  return object.source.length & 1 ? 'odd' : 'even';
}

// Two kinds of receiver make Ion use an inline cache of its own.
const objects = [/abc/, {source: 'abc'}];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(objects[n % 2]), 'odd');
}
