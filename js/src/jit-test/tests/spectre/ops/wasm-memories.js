// |jit-test| --setpref=wasm_disable_huge_memory=true
// Wasm's memories with explicit checks: offsets, atomics, copies and fills

for (const [address, make] of [["i32", Number], ["i64", BigInt]]) {
  const bytes = wasmTextToBinary(`(module
    (memory ${address} 2 2 shared)
    (func (export "far") (param $at ${address}) (result i32)
      (i32.load offset=70000 (local.get $at)))
    (func (export "flip") (param $at ${address}) (result i32)
      (i32.atomic.rmw.xor offset=2 (local.get $at) (i32.const 1)))
    (func (export "move") (param $from ${address}) (param $to ${address})
      (result i32)
      (memory.fill (local.get $from) (i32.const 1) (${address}.const 23))
      (memory.copy (local.get $to) (local.get $from) (${address}.const 23))
      (i32.load8_u (local.get $to)))
    (func (export "count") (param $end ${address}) (result i32) (local $sum i32)
      (loop $again
        (local.set $end (${address}.sub (local.get $end) (${address}.const 1)))
        (local.set $sum (i32.add (local.get $sum) (i32.load8_u (local.get $end))))
        (br_if $again (${address}.gt_u (local.get $end) (${address}.const 200))))
      (local.get $sum)))`);
  const {far, flip, move, count} =
      new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
  for (let n = 0; n < 4; n++) {
    assertEq(far(make(8)), 0);
    assertEq(flip(make(6)), n % 2);
    assertEq(move(make(100), make(200)), 1);
    assertEq(count(make(205)), 5);
  }
}
