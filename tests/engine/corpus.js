// Compiles a varied set of small functions in one tier and prints their machine code as JSON.
// Usage: js corpus.js baseline|ion|wasm, with the flags that machine_code.py gives that tier.
//
// Nothing here may use a variable shift, a bit count or SIMD: no shell flag pins the CPU
// features that those depend on.

const tier = scriptArgs[0];

// Objects of `count` shapes, with `x` in one slot, or in a different slot for each shape.
// Eight slots of padding push `x` out of the object's fixed slots.
function shapes(count, { moving = false, padding = 0 } = {}) {
  return Array.from({ length: count }, (_, i) => {
    const before = Array.from({ length: padding + (moving ? i : 0) }, (_, k) => "pad" + k);
    const keys = [...before, "x", "only" + i];
    if (padding) {
      return [Object.fromEntries(keys.map(key => [key, 1]))];
    }
    return [eval(`({${keys.map(key => key + ": 1")}})`)];
  });
}

const numbers = [1, 2, 3, 4];
const ints = new Int32Array(8);
const rope = newRope("a".repeat(30), "b".repeat(30));

// name: [function, argument lists to warm it up with]
const scripts = {
  arithmetic: [(a, b) => a * b + 1, [[2, 3]]],
  denseLoad: [(a, i) => a[i], [[numbers, 1]]],
  denseStore: [(a, i) => { a[i] = 7; }, [[[1, 2], 1]]],
  denseHole: [(a, i) => a[i], [[numbers, 1], [numbers, 9]]],
  denseNeighbours: [(a, i) => a[i] + a[i + 1], [[numbers, 1]]],
  typedLoad: [(a, i) => a[i], [[ints, 1]]],
  constantLength: [i => "constant".charCodeAt(i), [[1]]],
  hoistedCheck: [
    (a, n) => {
      let sum = 0;
      for (let i = 0; i < n; i++) {
        sum += a[i];
      }
      return sum;
    },
    [[numbers, 3]],
  ],
  dataView: [(view, i) => view.getInt16(i, true), [[new DataView(ints.buffer), 2]]],
  argumentsLoad: [function (i) { return arguments[i]; }, [[1, 5]]],
  boxedDouble: [(a, i) => a[i], [[new Float64Array([0.5]), 0]]],
  charCode: [(s, i) => s.charCodeAt(i), [["latin", 1], ["two\u20acbyte", 3], [rope, 40]]],
  oneShape: [o => o.x, shapes(1)],
  shapeList: [o => o.x, shapes(3)],
  shapeListToOffset: [o => o.x, shapes(3, { moving: true })],
  shapeListToDynamicOffset: [o => o.x, shapes(3, { moving: true, padding: 8 })],
  shapeListStore: [o => { o.x = 2; }, shapes(3, { moving: true })],
  manyShapes: [o => o.x, shapes(8)],
  manyShapesToOffset: [o => o.x, shapes(8, { moving: true })],
  classGuard: [map => map.size, [[new Map()]]],
  regExp: [s => /a+b/.test(s), [["caab"]]],
  concat: [(a, b) => a + b, [["left", "right"]]],
  wrappedCall: [s => Date.parse(s), [["2000"]]],
  nativeCall: [o => Object.isFrozen(o), [[{}]]],
};

const wasmText = `(module
  (type $bytes (array (mut i8)))
  (type $point (struct (field i32)))
  (type $nullary (func (result i32)))
  (import "host" "take" (func $take (param externref)))
  (memory $narrow 1)
  (memory $wide i64 1)
  (table $calls 2 funcref)
  (table $refs 2 externref)
  (func (export "load32") (param i32) (result i32) (i32.load $narrow (local.get 0)))
  (func (export "load64") (param i64) (result i32) (i32.load $wide (local.get 0)))
  (func (export "storeTwice") (param i64)
    (i32.store $wide (local.get 0) (i32.const 1))
    (i32.store $wide offset=4 (local.get 0) (i32.const 2)))
  (func (export "tableGet") (param i32) (result externref) (table.get $refs (local.get 0)))
  (func (export "callIndirect") (param i32) (result i32)
    (call_indirect $calls (type $nullary) (local.get 0)))
  (func (export "arrayGet") (param (ref $bytes) i32) (result i32)
    (array.get_u $bytes (local.get 0) (local.get 1)))
  (func (export "cast") (param anyref) (result i32)
    (struct.get $point 0 (ref.cast (ref $point) (local.get 0)))))`;

function compileScripts() {
  // Keeps Ion from inlining the corpus into this loop.
  with ({}) {}
  const code = {};
  for (const [name, [fun, argumentLists]] of Object.entries(scripts)) {
    for (let i = 0; i < 200; i++) {
      fun(...argumentLists[i % argumentLists.length]);
    }
    const body = disnative(fun);
    assertEq(body.startsWith(`; backend=${tier}\n`), true, name);
    // A Baseline body only calls inline caches, and they hold the guards.
    code[name] = tier === "baseline" ? disblic(fun) : body;
  }
  return code;
}

function compileWasm() {
  const module = new WebAssembly.Module(wasmTextToBinary(wasmText));
  const { exports } = new WebAssembly.Instance(module, { host: { take() {} } });
  const code = { importStub: wasmDis(module, { asString: true, kinds: "ImportJitExit" }) };
  for (const [name, fun] of Object.entries(exports)) {
    code[name] = wasmDis(fun, { asString: true });
  }
  return code;
}

print(JSON.stringify(tier === "wasm" ? compileWasm() : compileScripts()));
