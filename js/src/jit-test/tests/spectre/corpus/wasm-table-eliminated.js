// Two reads of a table that share one bounds check
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (table $table 4 externref)
  (func $nothing)
  (func $access (export "access") (param $i i32) (result i32)
    (table.set $table (local.get $i) (ref.null extern))
    (call $nothing)
    (if (result i32) (ref.is_null (table.get $table (local.get $i)))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(access(3), 10);
}
