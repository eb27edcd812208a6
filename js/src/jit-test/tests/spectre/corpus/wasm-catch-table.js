// The payload of an exception, in try_table
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $narrow (struct (field i32)))
  (type $wide (struct (field i64 i64 i64 i64) (field $x i32)))
  (tag $small (param (ref $narrow)))
  (tag $large (param (ref $wide)))
  (func $fail (param $isWide i32)
    (if (local.get $isWide) (then (throw $large (struct.new_default $wide))))
    (throw $small (struct.new_default $narrow)))
  (func $access (export "access") (param $isWide i32) (result i32)
    (local $value i32)
    (block $other
      (local.set $value (struct.get $wide $x
        (block $caught (result (ref $wide))
          (try_table (catch $large $caught) (catch_all $other)
            (call $fail (local.get $isWide)))
          unreachable))))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(access(n % 2), 20);
}
