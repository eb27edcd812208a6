// Store to a struct, behind a cast
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $wide (struct (field i64 i64 i64 i64) (field $x (mut i32))))
  (func (export "make") (result anyref) (struct.new_default $wide))
  (func (export "read") (param (ref $wide)) (result i32)
    (struct.get $wide $x (local.get 0)))
  (func $access (export "access") (param $object anyref) (param $value i32)
    (struct.set $wide $x
      (ref.cast (ref $wide) (local.get $object)) (local.get $value))))`);
const {access, make, read} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
const object = make();

for (let n = 0; n < 10; n++) {
  access(object, n);
  assertEq(read(object), n);
}
