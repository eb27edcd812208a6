// Length of a new GC array
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $ints (array (mut i32)))
  (func $access (export "access") (param $length i32) (result i32)
    (local $array (ref $ints))
    (local.set $array (array.new $ints (i32.const 13) (local.get $length)))
    (if (i32.gt_u (local.get $length) (i32.const 1))
      (then (if (i32.eqz (array.get $ints (local.get $array) (i32.const 1)))
        (then unreachable))))
    (array.len (local.get $array))))`);
const {access} = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(access(n), n);
}
