// Filling a range of a GC array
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
  (func $access (export "access") (param $array (ref $ints)) (param $i i32)
    (param $count i32) (param $probe i32) (result i32)
    (array.fill $ints (local.get $array) (local.get $i) (i32.const 13)
      (local.get $count))
    (if (result i32) (array.get $ints (local.get $array) (local.get $probe))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access, make} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
// The second is too long for its elements to lie in its cell.
const [array] = [8, 100].map(length => make(length));

// Every range reaches the end of the array.
for (let n = 0; n < 10; n++) {
  const count = [1, 2, 3, 4, 0][n % 5];
  assertEq(access(array, 8 - count, count, 7), 10);
}
