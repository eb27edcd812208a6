// A br_table
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (func $access (export "access") (param $i i32) (result i32)
    (block $other
      (block $two
        (block $one
          (block $zero (br_table $zero $one $two $other (local.get $i)))
          (return (i32.const 10)))
        (return (i32.const 11)))
      (return (i32.const 12)))
    (i32.const 13)))`);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;


for (let n = 0; n < 10; n++) {
  assertEq(access(2), 12);
}
