// A cast to a type with more supertypes than every list has room for
// tiers: wasm-baseline wasm-ion
// upstream: holds
// needs: none

const bytes = wasmTextToBinary(`(module
  (type $t0 (sub (struct (field i32))))
  (type $t1 (sub $t0 (struct (field i32))))
  (type $t2 (sub $t1 (struct (field i32))))
  (type $t3 (sub $t2 (struct (field i32))))
  (type $t4 (sub $t3 (struct (field i32))))
  (type $t5 (sub $t4 (struct (field i32))))
  (type $t6 (sub $t5 (struct (field i32))))
  (type $t7 (sub $t6 (struct (field i32))))
  (type $t8 (sub $t7 (struct (field i32))))
  (type $wide (sub $t8 (struct (field i32 i64 i64 i64) (field $x (mut i32)))))
  (type $wider (sub $wide (struct (field i32 i64 i64 i64 (mut i32) i32))))
  (global (export "shallow") (ref $t0) (struct.new_default $t0))
  (global (export "deep") (ref $t0) (struct.new_default $wider))
  (func $access (export "access") (param $object (ref $t0)) (result i32)
    (local $value i32)
    (local.set $value (struct.get $wide $x
      (block $fits (result (ref $wide))
        (br_on_cast $fits (ref $t0) (ref $wide) (local.get $object))
        (return (i32.const 0)))))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {exports} = new WebAssembly.Instance(new WebAssembly.Module(bytes));

for (let n = 0; n < 10; n++) {
  assertEq(exports.access(exports.shallow.value), 0);
  assertEq(exports.access(exports.deep.value), 20);
}
