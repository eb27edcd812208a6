// Boxed values and BigInts, alone and as keys of collections.

const LARGE = 1n << 80n;
// The name of a property is an atom, as a literal in the source would be.
const atom = text => Object.keys({ [text]: 0 })[0];

function keyedBy(makeKey) {
  const keys = list(makeKey);
  return { keys, map: new Map(keys.map((key, i) => [key, i])), set: new Set(keys) };
}

function lookUpEach({ keys, map, set }) {
  let sum = 0;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (set.has(key) && map.has(key)) sum += map.get(key);
  }
  return sum;
}

Object.assign(CONSTRUCTS, {
  "unbox-mixed": {
    passes: 1200,
    input: () => list(i => [i, i + 0.5, { value: i }, "x".repeat(i)][i % 4]),
    loop(values) {
      let sum = 0;
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (typeof value === "number") sum += Math.floor(value);
        else sum += typeof value === "string" ? value.length : value.value;
      }
      return sum;
    },
  },

  "unbox-double": {
    passes: 1000,
    input: () => list(i => ({ low: i - 0.25, high: i + 0.25, middle: 0.5 })),
    loop(ranges) {
      let sum = 0;
      for (let i = 0; i < ranges.length; i++) {
        const range = ranges[i];
        range.middle = Math.min(range.low, range.high) + 0.25;
        sum += range.middle;
      }
      return sum;
    },
  },

  "bigint-equal": {
    passes: 850,
    input: () => ({ ids: list(i => LARGE + BigInt(i % 2)), wanted: LARGE + 1n }),
    expected: LENGTH / 2,
    loop({ ids, wanted }) {
      let found = 0;
      for (let i = 0; i < ids.length; i++) if (ids[i] === wanted) found++;
      return found;
    },
  },

  "bigint-arithmetic": {
    passes: 730,
    input: () => list(BigInt),
    loop(amounts) {
      let sum = 0n;
      for (let i = 0; i < amounts.length; i++) if (amounts[i] > 0n) sum += amounts[i];
      return Number(sum);
    },
  },

  "map-int-keys": { passes: 230, input: () => keyedBy(i => 7 * i), loop: lookUpEach },
  "map-string-keys": { passes: 240, input: () => keyedBy(i => atom(`key${i}`)), loop: lookUpEach },
  "map-bigint-keys": {
    passes: 130,
    input: () => keyedBy(i => LARGE + BigInt(i)),
    loop: lookUpEach,
  },
  "map-mixed-keys": {
    passes: 190,
    input: () => keyedBy(i => [i, atom(`key${i}`), {}, i + 0.5, BigInt(i)][i % 5]),
    loop: lookUpEach,
  },

  "map-weak": {
    passes: 210,
    input() {
      const { keys, map } = keyedBy(() => ({}));
      return { keys, map: new WeakMap(map), set: new WeakSet(keys) };
    },
    loop: lookUpEach,
  },

  "map-iterate": {
    passes: 150,
    input: () => keyedBy(i => i).map,
    loop(map) {
      let sum = 0;
      for (const [, value] of map) sum += value;
      return sum;
    },
  },
});
