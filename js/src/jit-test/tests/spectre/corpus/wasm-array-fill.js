// Filling a range of a GC array
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $ints (array (mut i32)))
  (func (export "make") (result (ref $ints))
    (array.new_default $ints (i32.const 4)))
  (func $access (export "access") (param $array (ref $ints)) (param $i i32)
    (result i32)
    (array.fill $ints (local.get $array) (local.get $i) (i32.const 13) (i32.const 2))
    (array.get $ints (local.get $array) (i32.const 3))))`);
const {access, make} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
const array = make();

for (let n = 0; n < 10; n++) {
  assertEq(access(array, 2), 13);
}
