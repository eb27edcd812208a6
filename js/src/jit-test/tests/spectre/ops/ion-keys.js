// Properties by the keys of an iterator, and by a key from a slot

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const [first, second] = [{a: 1, b: 2}, {a: 1, b: 2}];

check(o => {
  let sum = 0;
  const keys = Object.keys(o);
  for (let i = 0; i < keys.length; i++) {
    sum += o[keys[i]];
  }
  return sum;
}, [3, first]);

check(o => {
  const keys = Object.keys(o);
  for (let i = 0; i < keys.length; i++) {
    o[keys[i]] = i + 1;
  }
  return o.b;
}, [2, first]);

check((o, other) => {
  const keys = Object.keys(o);
  const otherKeys = Object.keys(other);
  let sum = otherKeys.length;
  for (let i = 0; i < keys.length; i++) {
    sum += other[keys[i]];
  }
  return sum;
}, [5, first, second]);

// Enough shapes to make a lookup megamorphic.
const objects = Array.from({length: 12}, (_, i) => ({['p' + i]: 0, name: 1}));
const rows = holder => objects.map(o => [1, o, holder]);
const fixed = {key: newString('name')};
const dynamic = Object.assign({}, {a: 0, b: 0, c: 0, d: 0, e: 0, f: 0}, fixed);

check((o, holder) => holder.key.length && o[holder.key], ...rows(fixed));
check((o, holder) => holder.key.length && o[holder.key], ...rows(dynamic));

// Keys of several types stay boxed.
const set = new Set(['name', 1, first]);
const keys = [newString('name'), 1, first, 'name'];
check(holder => set.has(holder.key), ...keys.map(key => [true, {key}]));
check(holder => set.has(holder.key), ...keys.map(key => [true, Object.assign({}, dynamic, {key})]));
