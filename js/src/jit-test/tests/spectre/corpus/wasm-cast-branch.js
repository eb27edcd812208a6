// Load from a subtype, behind br_on_cast_fail
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $base (sub (struct (field i64))))
  (type $wide (sub $base (struct (field i64 i64 i64 i64) (field $x i32))))
  (func (export "make") (result (ref $base)) (struct.new_default $wide))
  (func $access (export "access") (param $object (ref $base)) (result i32)
    (block $other (result (ref $base))
      (br_on_cast_fail $other (ref $base) (ref $wide) (local.get $object))
      (i32.and (struct.get $wide $x) (i32.const 1))
      (if (then (return (i32.const 10))))
      (return (i32.const 20)))
    (drop)
    (i32.const 30)))`);
const {access, make} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
const object = make();

for (let n = 0; n < 10; n++) {
  assertEq(access(object), 20);
}
