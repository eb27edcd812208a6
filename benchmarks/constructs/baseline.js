// Loops that stay in Baseline, whose caches have sequences of their own. Ion compiles no function
// that has a `with`, as templates do, or a direct `eval`. Most here only take their input by one.

function lookUpEachInBaseline(scope) {
  with (scope) var [myKeys, myMap, mySet] = [keys, map, set];
  let sum = 0;
  for (let i = 0; i < myKeys.length; i++) {
    const key = myKeys[i];
    if (mySet.has(key) && myMap.has(key)) sum += myMap.get(key);
  }
  return sum;
}

const IN_BASELINE = {
  "baseline-template": {
    passes: 5,
    input: () => ({ rows: records(), scale: 1 }),
    loop(scope) {
      let sum = 0;
      with (scope) for (let i = 0; i < rows.length; i++) sum += rows[i].id * scale;
      return sum;
    },
  },

  "baseline-properties": {
    passes: 30,
    input: () => ({ rows: records() }),
    loop(scope) {
      with (scope) var points = rows;
      let sum = 0;
      for (let i = 0; i < points.length; i++) {
        const point = points[i];
        point.z = point.x + point.y;
        sum += point.id + point.z;
      }
      return sum;
    },
  },

  "baseline-elements": {
    passes: 60,
    input: () => ({ numbers: list(), floats: new Float64Array(LENGTH) }),
    loop(scope) {
      with (scope) var [from, to] = [numbers, floats];
      let sum = 0;
      for (let i = 0; i < from.length; i++) {
        to[i] = from[i];
        sum += to[i];
      }
      return sum;
    },
  },

  "baseline-growable": {
    passes: 50,
    input: () => ({ shared: filled(new Int32Array(resizable(SharedArrayBuffer))) }),
    loop(scope) {
      with (scope) var words = shared;
      let sum = 0;
      for (let i = 0; i < words.length; i++) sum += words[i];
      return sum;
    },
  },

  "baseline-calls": {
    passes: 50,
    input: () => ({ helper: (x, scale) => (scale ? x * scale : x) }),
    loop(scope) {
      with (scope) var callee = helper;
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) sum += callee(i, 2) - callee(i);
      return sum;
    },
  },

  "baseline-spread": {
    passes: 50,
    input: () => ({ helper: addFour, rows: list(i => [1, i, 2, -3]) }),
    loop(scope) {
      with (scope) var [callee, lists] = [helper, rows];
      let sum = 0;
      for (let i = 0; i < lists.length; i++) sum += callee(...lists[i]);
      return sum;
    },
  },

  "baseline-strings": {
    passes: 50,
    input: () => ({ content: textOf(LATIN) }),
    expected: sumOfCodes(LATIN),
    loop(scope) {
      with (scope) var text = content;
      let sum = 0;
      for (let i = 0; i < text.length; i++) if (text[i] !== " ") sum += text.charCodeAt(i);
      return sum;
    },
  },

  "baseline-map-string-keys": {
    passes: 25,
    input: () => keyedBy(i => atom(`key${i}`)),
    loop: lookUpEachInBaseline,
  },

  "baseline-map-bigint-keys": {
    passes: 19,
    input: () => keyedBy(i => LARGE + BigInt(i)),
    loop: lookUpEachInBaseline,
  },
};

for (const [name, construct] of Object.entries(IN_BASELINE)) {
  CONSTRUCTS[name] = { ...construct, tier: "baseline" };
}
