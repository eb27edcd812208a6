// A key that is made an atom as it is loaded
// tiers: baseline ion
// upstream: gap

function access(object, holder) {
  return object[holder.key] & 1 ? 'yes' : 'no';
}

const keys = [...'abcdefghijklmnop'].map(letter => letter + 'x');
const object = Object.fromEntries(keys.map(key => [key, 13]));

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object, {key: keys[n % 16]}), 'yes');
}
