// An element of a new GC array of references
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $box (struct (field $x i32)))
  (type $boxes (array (mut (ref $box))))
  (global $box (ref $box) (struct.new_default $box))
  (func $access (export "access") (param $length i32) (param $i i32)
    (result i32) (local $value i32)
    (local.set $value (struct.get $box $x (array.get $boxes
      (array.new $boxes (global.get $box) (local.get $length))
      (local.get $i))))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(access(n % 3 + 1, 0), 20);
}
