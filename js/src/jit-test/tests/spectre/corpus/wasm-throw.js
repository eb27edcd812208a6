// The code that follows a throw
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $narrow (struct (field i32)))
  (type $wide (struct (field i64 i64 i64 i64) (field $x i32)))
  (tag $failure)
  (func (export "narrow") (result anyref) (struct.new_default $narrow))
  (func (export "wide") (result anyref) (struct.new_default $wide))
  (func $access (export "access") (param $fails i32) (param $wide (ref $wide))
    (param $narrow anyref) (result i32)
    (if (local.get $fails) (then
      ;; A value on the stack moves the locals further from its top.
      (local.get $narrow)
      (throw $failure)))
    (if (result i32)
      (i32.and (struct.get $wide $x (local.get $wide)) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access, narrow, wide} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  let result;
  try {
    result = access(n % 2, wide(), narrow());
  } catch (error) {
    result = error instanceof WebAssembly.Exception;
  }
  assertEq(result, n % 2 ? true : 20);
}
