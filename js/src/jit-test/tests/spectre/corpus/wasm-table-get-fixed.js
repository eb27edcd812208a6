// table.get on a fixed table
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (table (export "table") 4 4 externref)
  (func $access (export "access") (param $i i32) (result i32)
    (if (result i32) (ref.is_null (table.get (local.get $i)))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access, table} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
table.set(3, {});

for (let n = 0; n < 10; n++) {
  assertEq(access(3), 20);
}
