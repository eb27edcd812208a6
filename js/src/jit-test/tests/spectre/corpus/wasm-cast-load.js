// Load from a struct, behind a cast
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $wide (struct (field i64 i64 i64 i64) (field $x (mut i32))))
  (func (export "make") (result anyref) (struct.new_default $wide))
  (func $access (export "access") (param $object anyref) (result i32)
    (local $value i32)
    (local.set $value
      (struct.get $wide $x (ref.cast (ref $wide) (local.get $object))))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access, make} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
const object = make();

for (let n = 0; n < 10; n++) {
  assertEq(access(object), 20);
}
