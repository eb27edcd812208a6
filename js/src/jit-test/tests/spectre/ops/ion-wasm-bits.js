// |jit-test| --wasm-compiler=optimizing
// A branch on bits of a 64-bit integer

const {hasBit} = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`
  (module
    (func (export "hasBit") (param i64) (result i32)
      (if (i64.eq (i64.and (local.get 0) (i64.const 4)) (i64.const 0))
        (then (return (i32.const 0))))
      i32.const 1))`))).exports;

for (let n = 0; n < 100; n++) {
  assertEq(hasBit(BigInt(n)), n >> 2 & 1);
}
