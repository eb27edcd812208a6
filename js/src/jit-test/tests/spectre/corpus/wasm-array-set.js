// Store to a GC array
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $ints (array (mut i32)))
  (func (export "make") (result (ref $ints))
    (array.new $ints (i32.const 13) (i32.const 4)))
  (func (export "last") (param (ref $ints)) (result i32)
    (array.get $ints (local.get 0) (i32.const 3)))
  (func $access (export "access") (param $array (ref $ints)) (param $i i32)
    (param $value i32)
    (array.set $ints (local.get $array) (local.get $i) (local.get $value))))`);
const {access, make, last} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
const array = make();

for (let n = 0; n < 10; n++) {
  access(array, 3, n);
  assertEq(last(array), n);
}
