// Arrays, typed arrays and DataViews.

function filled(array) {
  array.set(list());
  return array;
}

const resizable = Buffer => new Buffer(4 * LENGTH, { maxByteLength: 8 * LENGTH });

Object.assign(CONSTRUCTS, {
  "array-load": {
    passes: 1700,
    input: list,
    loop(numbers) {
      let sum = 0;
      for (let i = 0; i < numbers.length; i++) sum += numbers[i];
      return sum;
    },
  },

  "array-store": {
    passes: 800,
    input: () => ({ from: list(), to: list(() => 0), last: LENGTH - 1 }),
    loop({ from, to, last }) {
      let sum = 0;
      for (let i = last; i >= 0; i--) to[i] = sum += from[i];
      return to[0];
    },
  },

  // Each index is the last load's result, so a mask lengthens the critical path.
  "array-chase": {
    passes: 1200,
    input: () => list(successor),
    loop(next) {
      let sum = 0;
      for (let i = next[0]; i !== 0; i = next[i]) sum += i;
      return sum;
    },
  },

  "array-neighbours": {
    passes: 970,
    input: () => list(i => i - 1, LENGTH + 2),
    loop(row) {
      let sum = 0;
      for (let i = 1; i < row.length - 1; i++) sum += row[i - 1] - row[i] + row[i + 1];
      return sum;
    },
  },

  "array-tuples": {
    passes: 220,
    input: () => list(i => [i, 3, 2]),
    loop(triples) {
      let sum = 0;
      for (const triple of triples) {
        const [first, second] = triple;
        sum += first * (second - triple[2]);
      }
      return sum;
    },
  },

  "array-holes": {
    passes: 530,
    input() {
      const sparse = [];
      for (let i = 0; i < LENGTH; i += 2) sparse[i] = i;
      return sparse;
    },
    loop(sparse) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) sum += i in sparse ? sparse[i] : (sparse[i] ?? i);
      return sum;
    },
  },

  "array-stack": {
    passes: 370,
    input: () => [],
    loop(stack) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) stack.push(i);
      while (stack.length) sum += stack.pop();
      return sum;
    },
  },

  "array-queue": {
    passes: 110,
    input: () => [],
    loop(queue) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) {
        queue[queue.length] = i;
        if (queue.length === 8) while (queue.length) sum += queue.shift();
      }
      return sum;
    },
  },

  "array-join": {
    passes: 940,
    input: () => list(i => (i % 2 ? ["word"] : [])),
    expected: (LENGTH / 2) * "word".length,
    loop(phrases) {
      let length = 0;
      for (let i = 0; i < phrases.length; i++) length += phrases[i].join(" ").length;
      return length;
    },
  },

  "array-max": {
    passes: 120,
    input: () => list(i => ({ counts: [-3, i, -1, 0], weights: [2.5, 0.5, 1.5, 3.5] })),
    expected: SUM / 2,
    loop(rows) {
      let sum = 0;
      for (const { counts, weights } of rows) {
        sum += Math.max(...counts) * Math.min.apply(null, weights);
      }
      return sum;
    },
  },

  "array-callbacks": {
    passes: 110,
    input: () => list(row => list(i => 20 * row + i, 20), LENGTH / 20),
    loop(rows) {
      let sum = 0;
      for (const row of rows) {
        const doubled = row.filter(x => x > 0).map(x => 2 * x);
        sum += doubled.reduce((a, b) => a + b, 0);
      }
      return sum / 2;
    },
  },

  "array-or-typed": {
    passes: 220,
    input: () => list(i => (i % 2 ? [0, 0] : new Int32Array(2))),
    loop(rows) {
      let sum = 0;
      for (let i = 0; i < rows.length; i++) rows[i][i & 1] = i;
      for (let i = 0; i < rows.length; i++) sum += rows[i][i & 1];
      return sum;
    },
  },

  "typed-histogram": {
    passes: 2000,
    input: () => ({ bytes: filled(new Uint8Array(LENGTH)), bins: new Int32Array(256) }),
    expected: Math.ceil(LENGTH / 256),
    loop({ bytes, bins }) {
      const before = bins[0];
      for (let i = 0; i < bytes.length; i++) bins[bytes[i]]++;
      return bins[0] - before;
    },
  },

  "typed-chase": {
    passes: 1200,
    input: () => new Int32Array(list(successor)),
    loop(next) {
      let sum = 0;
      for (let i = next[0]; i !== 0; i = next[i]) sum += i;
      return sum;
    },
  },

  "typed-float": {
    passes: 980,
    input: () => ({
      x: filled(new Float64Array(LENGTH)),
      y: filled(new Float32Array(LENGTH)),
      mean: new Float64Array(LENGTH),
    }),
    expected: LENGTH - 1,
    loop({ x, y, mean }) {
      for (let i = 0; i < mean.length; i++) mean[i] = 0.5 * (x[i] + y[i]);
      return mean[LENGTH - 1];
    },
  },

  // The call spills what the loop keeps in registers.
  "typed-around-call": {
    passes: 270,
    input: () => ({ gains: filled(new Float64Array(LENGTH)), phases: new Float64Array(LENGTH) }),
    loop({ gains, phases }) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) sum += gains[i] * Math.cos(phases[i]);
      return sum;
    },
  },

  "typed-past-the-end": {
    passes: 290,
    input: () => ({ from: filled(new Int32Array(LENGTH)), to: new Int32Array(LENGTH) }),
    loop({ from, to }) {
      let sum = 0;
      for (let i = 0; i < LENGTH + 8; i++) to[i] = sum += from[i] | 0;
      return to[LENGTH - 1];
    },
  },

  "typed-bigint": {
    passes: 1500,
    input: () => ({ from: new BigInt64Array(list(BigInt)), to: new BigInt64Array(LENGTH) }),
    loop({ from, to }) {
      for (let i = 1; i < from.length; i++) to[i] = BigInt.asIntN(64, to[i - 1] + from[i]);
      return Number(to[LENGTH - 1]);
    },
  },

  "typed-resizable": {
    passes: 680,
    input: () => filled(new Int32Array(resizable(ArrayBuffer))),
    loop(words) {
      let sum = 0;
      for (let i = 0; i < words.length; i++) sum += words[i] = words[i] & 0xffff;
      return sum;
    },
  },

  "typed-growable": {
    passes: 330,
    input: () => filled(new Int32Array(resizable(SharedArrayBuffer))),
    loop(words) {
      let sum = 0;
      for (let i = 0; i < words.length; i++) sum += words[i];
      return sum;
    },
  },

  "typed-subarray": {
    passes: 660,
    input: () => filled(new Int32Array(LENGTH)),
    loop(words) {
      let sum = 0;
      for (let i = 0; i < words.length; i++) sum += words.subarray(i, i + 4)[0];
      return sum;
    },
  },

  // All kinds share the code of `at`, so it is slower once a program has used many.
  "typed-many-kinds": {
    passes: 420,
    input() {
      const signed = [Int8Array, Int16Array, Int32Array, Float32Array];
      const unsigned = [Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array];
      const arrays = [...signed, ...unsigned].map(Kind => new Kind(4));
      list(i => [...arrays[i % arrays.length]].length + arrays[i % arrays.length].at(-1), 2000);
      return filled(new Int32Array(LENGTH));
    },
    loop(words) {
      let sum = 0;
      for (let i = 1; i <= LENGTH; i++) sum += words.at(-i);
      return sum;
    },
  },

  atomics: {
    passes: 40,
    input: () => new Int32Array(new SharedArrayBuffer(4 * LENGTH)),
    loop(cells) {
      let sum = 0;
      for (let i = 0; i < cells.length; i++) {
        Atomics.compareExchange(cells, i, 0, i);
        sum += Atomics.load(cells, i);
        Atomics.store(cells, i, 0);
      }
      return sum;
    },
  },

  dataview: {
    passes: 830,
    input: () => new DataView(new ArrayBuffer(8 * LENGTH)),
    loop(view) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) view.setInt32(8 * i, i, true);
      for (let at = 0; at < view.byteLength; at += 8) {
        sum += view.getInt32(at, true) + view.getUint8(at + 4);
      }
      return sum;
    },
  },

  "dataview-growable": {
    passes: 440,
    input: () => new DataView(filled(new Int32Array(resizable(SharedArrayBuffer))).buffer),
    loop(view) {
      let sum = 0;
      for (let at = 0; at < view.byteLength; at += 4) sum += view.getInt32(at, true);
      return sum;
    },
  },
});
