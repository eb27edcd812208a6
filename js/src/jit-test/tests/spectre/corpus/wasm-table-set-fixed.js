// table.set on a fixed table
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (table (export "table") 4 4 externref)
  (func $access (export "access") (param $i i32) (param $value externref)
    (table.set (local.get $i) (local.get $value))))`);
const {access, table} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;


for (let n = 0; n < 10; n++) {
  access(3, n);
  assertEq(table.get(3), n);
}
