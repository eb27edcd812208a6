// |jit-test| --fast-warmup; --no-threads; test-also=--no-ion
// Cached loads and stores reach the right slot, for each kind of key, slot and holder.

const symbol = Symbol();
const KEYS = ["x", symbol, null, undefined, "a name that is too long to be inline"];
const GETTERS = [
  value => () => value,
  value => (missing, alsoMissing) => missing ?? alsoMissing ?? value,
  value => Math.abs.bind(null, value),
  value => new Proxy(() => value, {}),
  newGlobal({ sameCompartmentAs: this }).evaluate("value => () => value"),
];
const loadKey = (object, key) => object[key];
const storeKey = (object, key, value) => { object[key] = value; };
const loadX = object => object.x;
const storeX = (object, value) => { object.x = value; };

// With many properties, the next one goes in a dynamic slot, or has to grow those.
function withProperties(count) {
  const object = {};
  for (let i = 0; i < count; i++) {
    object[`p${i}`] = -i;
  }
  return object;
}

function inheriting(hops, object) {
  return hops ? inheriting(hops - 1, Object.create(object)) : object;
}

with ({}) {}
const holders = [];
for (let count = 0; count < 24; count++) {
  const [data, accessors] = [withProperties(count), withProperties(count)];
  for (const [i, key] of KEYS.entries()) {
    data[key] = count + i;
    Object.defineProperty(accessors, key, { get: GETTERS[count % GETTERS.length](count + i) });
  }
  holders.push([inheriting(count % 4, data), inheriting(count % 3, accessors)]);
}

for (let round = 0; round < 12; round++) {
  for (const [count, objects] of holders.entries()) {
    const added = withProperties(count);
    assertEq(loadX(added), undefined);
    for (const [i, atom] of KEYS.entries()) {
      const key = typeof atom === "string" && round % 2 ? newString(atom) : atom;
      // The first rounds meet no getter, and so compile the form that has none.
      for (const object of objects.slice(0, round < 6 ? 1 : 2)) {
        assertEq(loadKey(object, key), count + i);
        assertEq(loadX(object), count);
      }
      assertEq(loadKey(added, key), undefined);
      for (const value of [i, { i }]) {
        storeKey(added, key, value);
        assertEq(Object.getOwnPropertyDescriptor(added, key).value, value);
      }
    }
    const named = withProperties(count);
    storeX(named, 1);
    storeX(named, round);
    assertEq(Object.values(named).join(), [...Object.values(withProperties(count)), round].join());
  }
}
