// Load from a 32-bit memory
// tiers: wasm-baseline wasm-ion
// upstream: holds
// needs: none

const bytes = wasmTextToBinary(`(module
  (memory (export "memory") 1)
  (func $access (export "access") (param $i i32) (result i32)
    (if (result i32) (i32.and (i32.load (local.get $i)) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access, memory} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
new Int32Array(memory.buffer)[2] = 13;

for (let n = 0; n < 10; n++) {
  assertEq(access(8), 10);
}
