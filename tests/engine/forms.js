// A function for each of our cheaper forms. Prints Ion's machine code for them as JSON.

// A call that Ion cannot see through, so that a guard after it is made again.
function opaque() { with ({}) {} }

class Counter { n = 1; one() { return 1; } }
const point = { x: 1, y: 2 };
const callees = Array.from({ length: 20 }, (_, i) => Function("x", `return x + ${i};`));
const manyShapes = Array.from({ length: 20 }, (_, i) => ({ [`only${i}`]: 0, x: i }));
let turn = 0;

// name: [function, its arguments]
const scripts = {
  methodOnly: [o => o.one(), [new Counter()]],
  oneLoad: [o => o.x, [point]],
  twoLoads: [o => o.x + o.y, [point]],
  knownLayout: [o => { o.x = 1; opaque(); o.y = 2; }, [point]],
  knownClass: [a => { const n = a.length + a[0]; opaque(); return n + a[1]; }, [new Int8Array(2)]],
  firstElement: [a => a[0], [[1]]],
  anyElement: [(a, i) => a[i], [[point, "one"], 1]],
  spilledIndex: [(a, i, x) => { const old = a[i]; a[i] = Math.sin(x) + Math.cos(x); return old; }, [[0.5, 1.5], 1, 0.5]],
  narrowIndex: [i => "constant".charCodeAt(i & 7), [3]],
  widerIndex: [i => "constant".charCodeAt(i & 15), [3]],
  indexUsedAgain: [(a, i) => a[i] + i, [[1, 2], 1]],
  boxedNumber: [
    (x, start) => {
      let sum = start;
      for (let i = 0; i < 3; i++) {
        sum = +sum + x;
      }
      return +sum > 1;
    },
    [0.5, 0.25],
  ],
  boxedResult: [x => x * 1.5, [0.5]],
  layoutInLoop: [o => { for (let i = 0; i < 3; i++) { opaque(); o.x = i; o.y = i; } }, [point]],
  sharedIndex: [(a, b, n) => { for (let i = 0; i < n; i++) a[i] = b[i]; }, [new Int32Array(2), new Int32Array(3), 2]],
  objectElement: [(a, i) => a[i].x, [[point, point], 1]],
  doubleElement: [(a, i) => a[i] > 0.5, [[0.25, 0.75], 1]],
  computedFloat: [(a, i) => { a[i] *= 1.5; }, [new Float64Array(2), 1]],
  keptFloat: [(a, i, o) => { o.value = a[i] * 1.5; }, [Float64Array.of(0.5, 0.5), 1, { value: 0.5 }]],
  chars: [(s, i) => s.charCodeAt(i), ["latin", 1]],
  anyCallee: [(callees, x) => callees[turn++ % callees.length](x), [callees, 1]],
  anyShapeLoad: [all => all[turn++ % all.length].x, [manyShapes]],
  anyShapeStore: [(all, x) => { all[turn++ % all.length].x = x; }, [manyShapes, 1]],
  anyIterator: [iterator => iterator.next(), [new Array(1000).fill(1).values()]],
  eachProperty: [o => { let sum = 0; for (const key in o) sum += o[key]; return sum; }, [point]],
  substring: [(s, n) => s.substring(1, n), ["a string that is not short", 7]],
};

const wasm = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module
  (type $final (struct (field i32)))
  (type $open (sub (struct (field i32))))
  (table 2 2 funcref)
  (memory i64 1)
  (func (export "wideLoad") (param i64) (result i32) (i32.load (local.get 0)))
  (func (export "finalCast") (param anyref) (result i32)
    (struct.get $final 0 (ref.cast (ref $final) (local.get 0))))
  (func (export "openCast") (param anyref) (result i32)
    (struct.get $open 0 (ref.cast (ref $open) (local.get 0))))
  (func (export "tableCall") (param i32) (result i32)
    (call_indirect (result i32) (local.get 0))))`))).exports;

with ({}) {}
const code = {};
for (const [name, [fun, args]] of Object.entries(scripts)) {
  for (let i = 0; i < 200; i++) {
    fun(...args);
  }
  code[name] = disnative(fun);
  assertEq(code[name].startsWith("; backend=ion\n"), true, name);
}
for (const [name, fun] of Object.entries(wasm)) {
  // The body begins at the second frame: the first is that of the checked entry.
  const listing = wasmDis(fun, { tier: "ion", asString: true });
  code[name] = listing.slice(listing.lastIndexOf("push %rbp"));
}
print(JSON.stringify(code));
