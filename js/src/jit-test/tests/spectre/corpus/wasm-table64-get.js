// table.get on a 64-bit table
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (table (export "table") i64 4 externref)
  (func $access (export "access") (param $i i64) (result i32)
    (if (result i32) (ref.is_null (table.get (local.get $i)))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access, table} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
table.set(3n, {});

for (let n = 0; n < 10; n++) {
  assertEq(access(3n), 20);
}
