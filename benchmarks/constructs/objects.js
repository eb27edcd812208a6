// Properties, by how many shapes an access meets, and the other guards of an object.

// Objects of so many shapes. `value` has the same slot in all, unless it is to be `shifted`.
function ofShapes(shapes, { shifted = false } = {}) {
  return list(i => {
    const object = {};
    for (let pad = 0; shifted && pad < i % shapes; pad++) object[`pad${pad}`] = 0;
    object.value = i;
    object[`only${i % shapes}`] = 0;
    return object;
  });
}

const records = () => list(i => ({ id: i, x: 1, y: -1, z: 0 }));

// Two constructs may share a function, since each test has a process of its own.
function sumValues(objects) {
  let sum = 0;
  for (let i = 0; i < objects.length; i++) sum += objects[i].value;
  return sum;
}

function storeRunningSums(objects) {
  let sum = 0;
  for (let i = 0; i < objects.length; i++) objects[i].value = sum += i;
  return objects[LENGTH - 1].value;
}

Object.assign(CONSTRUCTS, {
  "property-fixed": {
    passes: 670,
    input: records,
    loop(points) {
      let sum = 0;
      for (let i = 0; i < points.length; i++) {
        const point = points[i];
        point.z = point.x + point.y;
        sum += point.id + point.z;
      }
      return sum;
    },
  },

  "property-dynamic": {
    passes: 600,
    input: () => list(i => Object.assign({}, { a: 0, b: 0, c: 0, d: 0, e: 0, value: i, copy: 0 })),
    loop(objects) {
      let sum = 0;
      for (let i = 0; i < objects.length; i++) sum += objects[i].copy = objects[i].value;
      return sum;
    },
  },

  // Each object is the last load's result, so a poison lengthens the critical path.
  "property-chase": {
    passes: 1000,
    input: () => list().reduce((next, value) => ({ value, next }), null),
    loop(head) {
      let sum = 0;
      for (let node = head; node !== null; node = node.next) sum += node.value;
      return sum;
    },
  },

  // The call may change the shape, so the guard stays in the loop.
  "property-after-call": {
    passes: 110,
    input: () => ({ sum: 0, step: 1, listeners: list(i => Function(`return ${i} * 0`), 8) }),
    loop(state) {
      state.sum = 0;
      for (let i = 0; i < LENGTH; i += state.step) state.sum += state.listeners[i & 7]() + i;
      return state.sum;
    },
  },

  "property-add": {
    passes: 80,
    input: () => list(() => null, 16),
    loop(recent) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) {
        const object = (recent[i & 15] = {});
        object.a = object.b = object.c = object.d = object.e = object.value = i;
        sum += recent[i & 15].value;
      }
      return sum;
    },
  },

  "property-accessor": {
    passes: 1700,
    input() {
      class Cell {
        #value = 0;
        get value() {
          return this.#value;
        }
        set value(value) {
          this.#value = value;
        }
      }
      class Derived extends Cell {}
      return list(() => new Derived());
    },
    loop: storeRunningSums,
  },

  // New objects go into old ones, and old ones over them.
  "property-barrier": {
    passes: 160,
    input() {
      const holders = list(() => ({ child: null }));
      minorgc();
      return holders;
    },
    loop(holders) {
      let sum = 0;
      for (let i = 0; i < holders.length; i++) holders[i].child = { value: i };
      for (let i = 0; i < holders.length; i++) {
        sum += holders[i].child.value;
        holders[i].child = holders[0];
      }
      return sum;
    },
  },

  "polymorphic-load": { passes: 1800, input: () => ofShapes(3), loop: sumValues },
  "polymorphic-store": { passes: 390, input: () => ofShapes(6), loop: storeRunningSums },
  "polymorphic-offsets": {
    passes: 980,
    input: () => ofShapes(4, { shifted: true }),
    loop: sumValues,
  },
  "megamorphic-load": {
    passes: 570,
    input: () => ofShapes(20, { shifted: true }),
    loop: sumValues,
  },
  "megamorphic-store": {
    passes: 440,
    input: () => ofShapes(20, { shifted: true }),
    loop: storeRunningSums,
  },

  // A constructor that many classes share. Each store loads the shape that the last one set.
  "megamorphic-add": {
    passes: 40,
    input() {
      function Base(value) {
        this.a = this.b = this.c = this.d = this.e = this.f = 0;
        this.g = this.h = this.i = this.j = this.k = this.l = 0;
        this.value = value;
      }
      return list(() => class extends Base {}, 20);
    },
    loop(classes) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) sum += new classes[i % classes.length](i).value;
      return sum;
    },
  },

  "megamorphic-key": {
    passes: 100,
    input: () => ({ objects: ofShapes(20), keys: ["value", "only0", "missing"] }),
    loop({ objects, keys }) {
      let sum = 0;
      for (let i = 0; i < objects.length; i++) {
        for (const key of keys) if (key in objects[i]) sum += objects[i][key];
      }
      return sum;
    },
  },

  "has-own": {
    passes: 1100,
    input: () => ({ options: { a: 1, b: 1, c: 1, d: 1 }, keys: [..."abcdefgh"] }),
    expected: LENGTH / 2,
    loop({ options, keys }) {
      let found = 0;
      for (let i = 0; i < LENGTH; i++) if (options.hasOwnProperty(keys[i & 7])) found++;
      return found;
    },
  },

  "for-in-load": {
    passes: 80,
    input: records,
    loop(objects) {
      let sum = 0;
      for (const object of objects) for (const key in object) sum += object[key];
      return sum;
    },
  },

  "for-in-store": {
    passes: 100,
    input: records,
    loop(objects) {
      let sum = 0;
      for (let i = 0; i < objects.length; i++) {
        const object = objects[i];
        for (const key in object) if (Object.hasOwn(object, key)) object[key] = i;
        sum += object.z;
      }
      return sum;
    },
  },

  "object-keys": {
    passes: 100,
    input: records,
    expected: 4 * SUM,
    loop(objects) {
      let sum = 0;
      for (let i = 0; i < objects.length; i++) {
        const object = objects[i];
        const keys = Object.keys(object);
        for (let k = 0; k < keys.length; k++) object[keys[k]] = i;
        for (let k = 0; k < keys.length; k++) sum += object[keys[k]];
      }
      return sum;
    },
  },

  "type-tests": {
    passes: 270,
    input: () => list(i => [() => [i], () => new Date(i), () => () => i, () => i][i % 4]()),
    loop(values) {
      let sum = 0;
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (Array.isArray(value)) sum += value[0];
        else if (value instanceof Date) sum += value.getTime();
        else if (typeof value === "function") sum += value() + value.length;
        else sum += value;
      }
      return sum;
    },
  },

  proxy: {
    passes: 230,
    input() {
      const handler = { get: (target, key) => target[key] };
      return list(value => new Proxy({ value }, handler));
    },
    loop: sumValues,
  },

  "other-compartment": {
    passes: 510,
    input() {
      const make = newGlobal({ sameZoneAs: globalThis }).eval("value => ({ value })");
      return list(make);
    },
    loop: sumValues,
  },

  // The shell's stand-in for a node: `x` is 3.14, and `doFoo` counts its arguments.
  dom: {
    passes: 230,
    input: () => list(() => new FakeDOMObject(), 8),
    loop(nodes) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) if (nodes[i & 7].x > 3) sum += i * nodes[i & 7].doFoo(i);
      return sum;
    },
  },
});
