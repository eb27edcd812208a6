// Missing arguments of a function that wasm imports

function access(a, b, c, d, e, f) {
  return f ? 0 : 1;
}

const bytes = wasmTextToBinary(`(module
  (import "" "wide" (func $wide (param i32) (result i32)))
  (import "" "exact" (func $exact (param i32) (result i32)))
  (func (export "run") (result i32)
    (i32.add (call $wide (i32.const 1)) (call $exact (i32.const 1)))))`);
const imports = {'': {wide: access, exact: a => a}};
const {run} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes), imports).exports;

with({}) {}
for (let n = 0; n < 25; n++) {
  assertEq(run(), 2);
}
