// A key of Object.keys(), which Ion takes from an iterator that may have none
// tiers: baseline ion
// upstream: gap in ion

function access(object, other) {
  const keys = Object.keys(object), otherKeys = Object.keys(other);
  let longKeys = 0;
  for (let i = 0; i < keys.length; i++) {
    if (keys[i].length > 3) {
      longKeys++;
    }
  }
  if (otherKeys.length && otherKeys[0].length > 3) {
    longKeys++;
  }
  return longKeys;
}

const objects = [{long: 1, x: 2}, {}];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(objects[n & 1], objects[n & 1]), n & 1 ? 0 : 2);
}
