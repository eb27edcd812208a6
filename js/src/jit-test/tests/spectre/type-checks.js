// |jit-test| --setpref=spectre.object_mitigations=true; --setpref=spectre.value_masking=true; --fast-warmup; --no-threads

// Our checks of a type tell each value from the others as upstream's do.

with({}) {}

const bits = new BigUint64Array([0xfff9_0000_0000_0001n, 0xffff_ffff_ffff_ffffn]);
const VALUES = [
  0, -1, 2 ** 31 - 1, -(2 ** 31), -0, 0.5, -Number.MAX_VALUE, -Infinity, NaN,
  -NaN, 5e-324, true, undefined, null, 'text', Symbol(), 1n, {x: 2}, () => {}
];
const many = value => Object.assign(
    Object.fromEntries([...'abcdefghijklmnopqrst'].map(key => [key, 0])),
    {value});
const SOURCES = [
  ['held', value => value],
  ['held.value', value => ({value})],
  ['held.other + held.value', value => ({other: 1.5, value})],
  ['held.value', many],
  ['held[i]', value => [0.5, value]],
];

function outcome(read, held) {
  try {
    return read(held, 1);
  } catch (error) {
    return error.name;
  }
}

for (const [source, hold] of SOURCES) {
  for (const [use, usual] of [['* 1.5', 0.25], ['.x', {x: 1}]]) {
    const make = () => Function('held', 'i', `return (${source})${use};`);
    for (const value of VALUES) {
      const hot = make(), held = hold(usual);
      for (let i = 0; i < 100; i++) {
        hot(held, 1);
      }
      assertEq(outcome(hot, hold(value)), outcome(make(), hold(value)));
    }
  }
}

// No NaN from a buffer becomes another value.
function keep(array, i, holder) {
  holder.value = array[i];
  return array[i] + 1;
}
for (const Kind of [Float64Array, Float32Array]) {
  const fresh = eval(`(${keep})`), holder = {value: 0};
  for (let i = 0; i < 200; i++) {
    assertEq(fresh(Kind.of(0.5, 0.5), 1, holder), 1.5);
  }
  for (const i of [0, 1]) {
    const array = new Kind(bits.buffer), last = array.length / 2 * (i + 1) - 1;
    assertEq(fresh(array, last, holder), NaN);
    assertEq(holder.value, NaN);
  }
}
