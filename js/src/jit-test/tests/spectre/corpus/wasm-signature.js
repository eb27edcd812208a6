// call_indirect of a function with another signature
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $narrow (struct (field i32)))
  (type $wide (struct (field i64 i64 i64 i64) (field $x (mut i32))))
  (type $takesNarrow (func (param (ref $narrow)) (result i32)))
  (type $takesWide (func (param (ref $wide)) (result i32)))
  (table funcref (elem $access))
  (func $access (export "access") (type $takesWide)
    (if (result i32) (i32.and (struct.get $wide $x (local.get 0)) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20))))
  (func (export "right") (param $i i32) (result i32)
    (call_indirect (type $takesWide) (struct.new_default $wide) (local.get $i)))
  (func (export "wrong") (param $i i32) (result i32)
    (call_indirect (type $takesNarrow) (struct.new_default $narrow) (local.get $i))))`);
const {right, wrong} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  let trapped = false;
  try {
    wrong(0);
  } catch (error) {
    trapped = error instanceof WebAssembly.RuntimeError;
  }
  assertEq(trapped, true);
  assertEq(right(0), 20);
}
