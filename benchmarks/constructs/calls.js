// Calls, their arguments, and the other ways to leave and enter a function.

// So many different functions that Ion calls them without knowing which.
const callees = (parameters, result) =>
  list(i => Function(parameters, `return ${result} // ${i}`), 8);

function callInTurn(functions) {
  let sum = 0;
  for (let i = 0; i < LENGTH; i++) sum += functions[i & 7](i);
  return sum;
}

function callWithSeveral(functions) {
  let sum = 0;
  for (let i = 0; i < LENGTH; i++) sum += functions[i & 7](1, i, 2, -3);
  return sum;
}

// Eight functions with the code of one, so that none is inlined. `target` is in their scope.
const copiesOf = (source, target) =>
  list(i => Function("target", `return ${source} // ${i}`)(target), 8);

const addFour = (a, b, c, d) => a + b + c + d;

Object.assign(CONSTRUCTS, {
  "call-closure": {
    passes: 810,
    input: () => list(offset => i => i - (i & 7) + offset, 8),
    loop: callInTurn,
  },

  "call-method": {
    passes: 230,
    input() {
      class Square {
        constructor(side) {
          this.side = side;
        }
        width() {
          return this.side;
        }
      }
      class Circle {
        constructor(diameter) {
          this.diameter = diameter;
        }
        width() {
          return this.diameter;
        }
      }
      return list(i => (i % 2 ? new Square(i) : new Circle(i)));
    },
    loop(figures) {
      let sum = 0;
      for (let i = 0; i < figures.length; i++) sum += figures[i].width();
      return sum;
    },
  },

  "call-megamorphic": { passes: 150, input: () => callees("x", "x"), loop: callInTurn },

  "call-missing-arguments": {
    passes: 130,
    input: () => callees("x, scale, offset, options", "options ? x * scale + offset : x"),
    loop: callInTurn,
  },

  "call-bound": {
    passes: 210,
    input: () =>
      list(bound => {
        const callee = Function(...list(i => `unused${i}`, bound), "x", "return x");
        return callee.bind(null, ...list(() => 0, bound));
      }, 8),
    loop: callInTurn,
  },

  "call-construct": {
    passes: 110,
    input() {
      class Base {
        constructor(value) {
          this.value = value;
        }
      }
      return copiesOf("class extends target { constructor(x) { super(x); } }", Base);
    },
    loop(classes) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) sum += new classes[i & 7](i).value;
      return sum;
    },
  },

  "call-spread": {
    passes: 140,
    input: () => ({ callee: addFour, rows: list(i => [1, i, 2, -3]) }),
    loop({ callee, rows }) {
      let sum = 0;
      for (let i = 0; i < rows.length; i++) sum += callee(...rows[i]);
      return sum;
    },
  },

  "call-native": {
    passes: 100,
    input: () => list(i => `${i}.0`),
    loop(texts) {
      let sum = 0;
      for (let i = 0; i < texts.length; i++) sum += parseFloat(texts[i]);
      return sum;
    },
  },

  "call-comparator": {
    passes: 120,
    input: () => list(() => list(i => (7 * i) % 10, 10), LENGTH / 10),
    expected: (LENGTH / 10) * 9,
    loop(rows) {
      let sum = 0;
      for (const row of rows) sum += row.slice().sort((a, b) => b - a)[0];
      return sum;
    },
  },

  "arguments-index": {
    passes: 140,
    input: () =>
      copiesOf(function () {
        let sum = 0;
        for (let i = 0; i < arguments.length; i++) sum += arguments[i];
        return sum;
      }),
    loop: callWithSeveral,
  },

  "arguments-rest": {
    passes: 40,
    input: () => copiesOf((first, ...rest) => target(first, ...rest), addFour),
    loop: callWithSeveral,
  },

  "arguments-forward": {
    passes: 100,
    input: () =>
      copiesOf(function () {
        return target.apply(this, arguments);
      }, addFour),
    loop: callWithSeveral,
  },

  "arguments-slice": {
    passes: 220,
    input: () =>
      copiesOf(function () {
        return target(Array.prototype.slice.call(arguments, 1, 4));
      }, rest => rest[0]),
    loop: callWithSeveral,
  },

  // As in a debounced or memoised function, which keeps its last arguments.
  "arguments-object": {
    passes: 60,
    input: () =>
      copiesOf(function () {
        target.lastArguments = arguments;
        return arguments[0] && target.apply(this, arguments);
      }, addFour),
    loop: callWithSeveral,
  },

  // The engine's own function that resumes a generator stays in Baseline.
  generator: {
    passes: 60,
    input: () =>
      function* (end) {
        for (let i = 0; i < end; i++) yield i;
      },
    loop(upTo) {
      let sum = 0;
      for (const i of upTo(LENGTH)) sum += i;
      return sum;
    },
  },

  await: {
    passes: 12,
    input: () => list(i => Promise.resolve(i)),
    async loop(promises) {
      let sum = 0;
      for (let i = 0; i < promises.length; i++) sum += await promises[i];
      return sum;
    },
  },

  // Ion gives up on a function that often catches.
  exception: {
    passes: 21,
    tier: "baseline",
    input: () => value => {
      if (value % 4 === 0) throw value;
      return value;
    },
    loop(validate) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) {
        try {
          sum += validate(i);
        } catch (rejected) {
          sum += rejected;
        }
      }
      return sum;
    },
  },

  switch: {
    passes: 990,
    input: () => list(i => i % 5),
    expected: (LENGTH / 5) * 4,
    loop(program) {
      let [result, operand] = [0, 0];
      for (let pc = 0; pc < program.length; pc++) {
        switch (program[pc]) {
          case 0: operand = 1; break;
          case 1: operand += 2; break;
          case 2: operand <<= 1; break;
          case 3: operand -= 2; break;
          case 4: result += operand; break;
        }
      }
      return result;
    },
  },
});
