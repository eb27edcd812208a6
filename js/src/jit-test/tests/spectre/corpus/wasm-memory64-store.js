// Store to a 64-bit memory
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (memory (export "memory") i64 1)
  (func $access (export "access") (param $i i64) (param $value i32)
    (i32.store (local.get $i) (local.get $value))))`);
const {access, memory} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;


for (let n = 0; n < 10; n++) {
  access(8n, n);
  assertEq(new Int32Array(memory.buffer)[2], n);
}
