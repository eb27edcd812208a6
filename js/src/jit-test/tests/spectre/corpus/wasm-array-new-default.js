// The zeroing of a new GC array
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $longs (array (mut i64)))
  (func $access (export "access") (param $length i32) (param $i i32)
    (param $j i32) (result i32)
    (if (result i32)
      (i64.eq
        (array.get $longs
          (array.new_default $longs (local.get $length)) (local.get $i))
        (array.get $longs
          (array.new_default $longs (i32.const 3)) (local.get $j)))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access} = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(access(n % 3 + 1, 0, 0), 10);
}
