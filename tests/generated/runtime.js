// What generated programs share: their operands, the loop that calls them, and the digest.
// No built-in is changed, so a program computes the same alone as in a batch.

let base, derived; // Prototypes, new for each program.

function Point(n) {
  this.a = n + 1;
  this.b = n + 2;
  this.c = n + 3;
  this.next = this;
}

const leaf = n => ({ a: n + 11, b: n + 12, c: n + 13, next: null });
const literal = n => ({ a: n + 1, b: n + 2, c: n + 3, next: leaf(n) });
const grown = (object, n) => {
  for (const key of ["e", "f", "g", "h", "u", "a", "b", "c"]) {
    object[key] = ++n;
  }
  object.next = leaf(n);
  return object;
};

const objects = {
  literal,
  constructed: n => new Point(n),
  reordered: n => ({ next: leaf(n), c: n + 3, b: n + 2, a: n + 1 }),
  doubles: n => ({ a: n + 0.5, b: -0, c: NaN, next: leaf(n) }),
  mixed: n => ({ a: `${n}`, b: null, c: true, next: literal(n) }),
  small: n => ({ a: n + 1 }),
  dynamicSlots: n => grown({}, n),
  dictionary(n) {
    const object = grown({}, n);
    delete object.f;
    return object;
  },
  inheriting: n => Object.assign(Object.create(derived), { a: n + 1, next: leaf(n) }),
  orphan: n => grown(Object.create(null), n),
  accessors: n => Object.assign(Object.create(accessors), { e: n, next: leaf(n) }),
  frozen: n => Object.freeze(literal(n)),
  sealed: n => Object.seal(literal(n)),
  indexed: n => ({ 0: 5, 1: 6, a: n, b: 2, c: 3, next: leaf(n) }),
  megamorphic: n => grown({ [`key${n % 12}`]: n }, n),
  proxy: n => new Proxy(literal(n), {}),
};

const accessors = {
  get a() {
    return this.e + 1;
  },
  set a(value) {
    this.f = value;
  },
  get b() {
    delete this.e;
    return (this.g = 9);
  },
};

const arrays = {
  packed: n => [n + 1, 12, 13, 14, 15, 16, 17, 18],
  short: n => [n + 1, 22],
  empty: () => [],
  holes: n => [n + 1, , 33, , 35, 36, , 38],
  unfilled: n => Object.assign(new Array(8), { 0: n + 1, 1: 42 }),
  doubles: n => [n + 0.5, 1.5, NaN, -0, 4.5, 5.5, 6.5, 7.5],
  mixed: n => [n, "7", null, 2.5, undefined, true, leaf(n), 8],
  frozen: n => Object.freeze(arrays.packed(n)),
  inheriting: n => Object.setPrototypeOf(arrays.holes(n), elementsBehind),
  sparse: n => Object.assign(arrays.packed(n), { 100000: 9 }),
  shifted(n) {
    const array = [0, n + 1, 52, 53, 54, 55, 56, 57, 58];
    array.shift();
    return array;
  },
};
const elementsBehind = Object.setPrototypeOf([61, 62, 63, 64, , , , , 69, 70], Array.prototype);

function filled(view, n) {
  for (let k = 0; k < view.length; k++) {
    view[k] = 37 * k + n + 1;
  }
  return view;
}
const bytes = (length, n, options) =>
  filled(new Uint8Array(new ArrayBuffer(length, options)), n).buffer;
const resizable = n => bytes(32, n, { maxByteLength: 64 });

// Their payloads look like boxed values. They are never read back as integers, since a NaN's
// bits may differ between correct engines.
const NAN_WORDS = [0xfffe0000, 0xfff88000, 0xfffb0000, 0x7ff00000, 0xffffffff, 0x40091eb8];

const typed = {
  int32: n => filled(new Int32Array(8), n),
  uint8: n => filled(new Uint8Array(8), n),
  int16: n => filled(new Int16Array(3), n),
  uint32: n => filled(new Uint32Array(8), -n - 99),
  clamped: n => filled(new Uint8ClampedArray(8), n),
  float64: n => filled(new Float64Array(8), n + 0.5),
  empty: () => new Int32Array(0),
  offset: n => new Int32Array(bytes(48, n), 8, 8),
  tracking: n => new Int32Array(resizable(n)),
  fixedInResizable: n => new Uint16Array(resizable(n), 4, 8),
  nans64: n => new Float64Array(new Uint32Array(NAN_WORDS.flatMap(word => [n + 1, word])).buffer),
  nans32: n => new Float32Array(new Uint32Array(NAN_WORDS.map(word => word | n)).buffer),
};

const views = {
  whole: n => new DataView(bytes(16, n)),
  offset: n => new DataView(bytes(24, n), 3, 17),
  short: n => new DataView(bytes(3, n)),
  tracking: n => new DataView(resizable(n)),
  nans: n => new DataView(typed.nans64(n).buffer),
};

const LATIN1 = "the quick br\xf6wn fox 12 jumps over 345 lazy dogs";
const TWO_BYTE = "\u03b1\u03b2\u03b3 wide 67 \u{1f600} text \u20ac with 890 more to come";

const strings = {
  atom: () => "abc 12 de",
  empty: () => "",
  inline: n => `ab ${n} cd`,
  inlineTwoByte: n => `\u03b1b ${n}c`,
  flat: n => newString(LATIN1 + n),
  twoByte: n => newString(TWO_BYTE + n),
  latin1InTwoBytes: n => newString(`wide ${n} x`, { twoByte: true }),
  external: n => newString(TWO_BYTE + n, { external: true }),
  rope: n => `${n}x` + LATIN1,
  mixedRope: n => `${n} ` + TWO_BYTE,
  deepRope: n => n + LATIN1 + (TWO_BYTE + n) + LATIN1,
  dependent: n => LATIN1.substring(n % 5, 44),
  dependentTwoByte: n => TWO_BYTE.substring(n % 5),
};

const numbered = n => [0, 1, 2, 3, 4, n + 5].map(key => [key, key + n]);

const collections = {
  map: n => new Map(numbered(n)),
  set: n => new Set([0, 1, 2, 3, n + 4]),
  stringMap: n => new Map(KEYS.map(key => [key, n])),
  mixedSet: n => new Set([1, "a", n + 0.5, 2n, null, `${n}x` + LATIN1, leaf(n)]),
  emptyMap: () => new Map(),
  thinnedMap(n) {
    const map = new Map(numbered(n));
    [0, 2, 3].forEach(key => map.delete(key));
    return map;
  },
};

// A spread of a sparse array would take most of a program's time.
const short = array => (array.length < 40 ? array : []);

// So many kinds of function at one call make Ion's generic call.
const callees = () => [
  a => a,
  (a, b, c, d, e) => e ?? a,
  (...rest) => rest.length,
  function () {
    return arguments[1];
  },
  Math.min,
  ((a, b) => b).bind(null, 1),
  ((...rest) => rest[4]).bind(null, 1, 2, 3, 4),
  new Proxy((a, b) => b, {}),
];

// Equal types are the same type in every module.
const WASM_TYPES = `
  (type $point (sub (struct (field $x (mut i32)) (field $next (mut anyref)))))
  (type $solid (sub $point (struct (field (mut i32)) (field (mut anyref)) (field $z i64))))
  (type $box (struct (field i64) (field i64)))
  (type $ints (array (mut i32)))
  (type $bytes (array (mut i8)))
  (type $refs (array (mut anyref)))
  (type $unary (func (param i32) (result i32)))`;

function instantiate(fields, f) {
  const module = new WebAssembly.Module(wasmTextToBinary(`(module ${WASM_TYPES} ${fields})`));
  return new WebAssembly.Instance(module, { "": { f } }).exports;
}

// Compiled on first use, so that other programs run no wasm.
function wasmMaker(expression) {
  let make;
  return n => {
    make ??= instantiate(`(func (export "make") (param i32) (result externref)
      (extern.convert_any ${expression}))`).make;
    return make(n);
  };
}

const references = {
  point: wasmMaker("(struct.new $point (local.get 0) (struct.new_default $point))"),
  solid: wasmMaker("(struct.new $solid (local.get 0) (ref.i31 (local.get 0)) (i64.const 7))"),
  box: wasmMaker("(struct.new $box (i64.const 0x41414141) (i64.const 0x42424242))"),
  ints: wasmMaker("(array.new $ints (i32.const 2) (i32.const 8))"),
  noInts: wasmMaker("(array.new_default $ints (i32.const 0))"),
  refs: wasmMaker("(array.new $refs (ref.i31 (local.get 0)) (i32.const 3))"),
  small: n => n,
  none: () => null,
  object: leaf,
  string: n => `ab ${n}`,
  double: n => n + 0.5,
};

function resize({ buffer }, length) {
  if (buffer.resizable && !buffer.detached) {
    buffer.resize(length);
  }
}
const detach = ({ buffer }) => buffer.detached || buffer.transfer();

function digest(hash, value, depth) {
  const mix = word => (hash = (Math.imul(hash, 0x01000193) ^ (hash >>> 15) ^ word) | 0);
  if (typeof value === "number" && Object.is(value, value | 0)) {
    return mix(value);
  }
  if (typeof value !== "object" || value === null) {
    const text = Object.is(value, -0) ? "-0" : String(value);
    mix((typeof value).charCodeAt(0));
    for (let k = 0; k < text.length; k++) {
      mix(text.charCodeAt(k));
    }
    return mix(text.length);
  }
  if (value instanceof DataView) {
    value = value.buffer.detached ? [] : new Uint8Array(value.buffer);
  }
  if (value instanceof Map || value instanceof Set) {
    value = depth > 0 ? [...value.keys(), ...value.values()] : [];
  }
  if (ArrayBuffer.isView(value) || (Array.isArray(value) && value.length < 100)) {
    for (let k = 0; k < value.length; k++) {
      hash = k in value ? digest(hash, value[k], depth - 1) : mix(-1);
    }
    return mix(value.length);
  }
  for (const key of depth > 0 ? Object.keys(value) : []) {
    hash = digest(digest(hash, key, 0), value[key], depth - 1);
  }
  return mix(-2);
}

function newPrototypes() {
  base = { c: 71, z: 72 };
  derived = Object.assign(Object.create(base), { b: 73 });
}

// Calls `hot`, and prints: the seed, the digest, the calls that began in Ion, those of them that
// ended outside it, the calls that threw, and all calls.
//
// `usual` has some choices for each parameter, which are taken in turn; a function among them
// makes a new operand for each call. A step may `use` others, and `change` them before a call.
function exercise(seed, hot, usual, steps) {
  with ({}); // Keeps this out of Ion, so that `hot` is not inlined.
  let [hash, calls, inIon, bailouts, threw] = [0, 0, 0, 0, 0];
  for (const { times, use, change } of steps) {
    const choices = Object.values({ ...usual, ...use });
    for (let time = 0; time < times; time++, calls++) {
      const operands = operandsFor(choices, calls);
      try {
        change?.(...operands);
        const [began, ended, ...results] = hot(...operands);
        inIon += began === true;
        bailouts += began === true && ended !== true;
        hash = digest(hash, results, 3);
      } catch (error) {
        threw++;
        hash = digest(hash, error.name, 0);
      }
      hash = digest(hash, operands, 3);
    }
  }
  print(seed, hash >>> 0, inIon, bailouts, threw, calls);
}

function operandsFor(choices, call) {
  const operands = [];
  for (const choice of choices) {
    const chosen = choice[call % choice.length];
    const operand = typeof chosen === "function" ? chosen(call) : chosen;
    operands.push(operand === SAME ? operands.at(-1) : operand);
  }
  return operands;
}
const KEYS = ["a", "b", "c", "e", "z", "u"];
const SAME = Symbol("the operand before");
