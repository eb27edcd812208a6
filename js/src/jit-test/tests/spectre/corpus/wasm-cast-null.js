// A cast to the type of null, which passes for every other
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $narrow (struct (field i32)))
  (type $wide (struct (field i64 i64 i64 i64) (field $x (mut i32))))
  (global $narrow (export "narrow") anyref (struct.new_default $narrow))
  (func $access (export "access") (param $object anyref) (result i32)
    (local $value i32)
    (local.set $value (struct.get $wide $x
      (block $null (result (ref null $wide))
        (br_on_cast $null anyref nullref (local.get $object))
        (return (i32.const 0)))))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {exports} = new WebAssembly.Instance(new WebAssembly.Module(bytes));

for (let n = 0; n < 10; n++) {
  assertEq(exports.access(exports.narrow.value), 0);
}
