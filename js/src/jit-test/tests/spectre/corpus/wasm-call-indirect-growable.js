// call_indirect through a growable table
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $box (struct (field $x (mut i32))))
  (type $get (func (param (ref $box)) (result i32)))
  (table 4 funcref)
  (elem (i32.const 0) $ten $ten $ten $twenty)
  (func $ten (type $get) (i32.const 10))
  (func $twenty (type $get)
    (if (result i32) (struct.get $box $x (local.get 0))
      (then (i32.const 10))
      (else (i32.const 20))))
  (func $access (export "access") (param $i i32) (result i32)
    (call_indirect (type $get) (struct.new_default $box) (local.get $i))))`);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(access(3), 20);
}
