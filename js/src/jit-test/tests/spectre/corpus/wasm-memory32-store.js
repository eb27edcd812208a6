// Store to a 32-bit memory
// tiers: wasm-baseline wasm-ion
// upstream: holds
// needs: none

const bytes = wasmTextToBinary(`(module
  (memory (export "memory") 1)
  (func $access (export "access") (param $i i32) (param $value i32)
    (if (i32.lt_u (local.get $i) (i32.const 64))
      (then (i32.store (local.get $i) (local.get $value))))))`);
const {access, memory} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  access(8, n);
  assertEq(new Int32Array(memory.buffer)[2], n);
}
