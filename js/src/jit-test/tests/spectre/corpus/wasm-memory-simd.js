// SIMD load from a 64-bit memory
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (memory (export "memory") i64 1)
  (func $access (export "access") (param $i i64) (result i32) (local $value i32)
    (local.set $value (i32x4.extract_lane 0 (v128.load (local.get $i))))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access, memory} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
new Int32Array(memory.buffer)[2] = 13;

for (let n = 0; n < 10; n++) {
  assertEq(access(8n), 10);
}
