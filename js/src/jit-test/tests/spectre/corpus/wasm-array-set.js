// Store to a GC array
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $ints (array (mut i32)))
  (func (export "make") (param $length i32) (result (ref $ints))
    (local $array (ref $ints))
    (local.set $array (array.new_default $ints (local.get $length)))
    (if (array.get $ints (local.get $array) (i32.const 1))
      (then unreachable))
    (local.get $array))
  (func (export "holds") (param (ref $ints) i32 i32) (result i32)
    (if (i32.ne (array.get $ints (local.get 0) (local.get 1)) (local.get 2))
      (then unreachable))
    (i32.const 1))
  (func $access (export "access") (param $array (ref $ints)) (param $i i32)
    (param $value i32)
    (array.set $ints (local.get $array) (local.get $i) (local.get $value))))`);
const {access, make, holds} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
// The second is too long for its elements to lie in its cell.
const [array] = [8, 100].map(length => make(length));

for (let n = 0; n < 10; n++) {
  access(array, 7, n);
  assertEq(holds(array, 7, n), 1);
}
