// A cast that an earlier test of the type has decided
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $narrow (struct (field i32)))
  (type $wide (struct (field i64 i64 i64 i64) (field $x i32)))
  (global $passed (mut i32) (i32.const 0))
  (func (export "narrow") (result anyref) (struct.new_default $narrow))
  (func (export "wide") (result anyref) (struct.new_default $wide))
  (func $access (export "access") (param $object anyref) (result i32)
    (local $isWide i32) (local $value i32)
    ;; The second use keeps Ion from fusing the test with its branch.
    (local.set $isWide (ref.test (ref $wide) (local.get $object)))
    (global.set $passed (local.get $isWide))
    (if (local.get $isWide) (then
      (local.set $value
        (struct.get $wide $x (ref.cast (ref $wide) (local.get $object))))))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access, narrow, wide} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(access(n % 2 ? wide() : narrow()), 20);
}
