// A reference among so many locals that a loop zeroes them
// tiers: wasm-baseline
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $narrow (struct (field i32)))
  (type $wide (struct (field i64 i64 i64 i64) (field $x i32)))
  (func $litter (local ${"anyref ".repeat(64)})
    (struct.new_default $narrow)
    ${Array.from({length: 64}, (_, i) => `(local.tee ${i})`).join(" ")}
    drop)
  (func $access (export "access") (result i32)
    (local ${"i64 ".repeat(40)}) (local $wide (ref null $wide))
    (local ${"i64 ".repeat(8)})
    (if (ref.is_null (local.get $wide)) (then (return (i32.const 0))))
    (if (result i32)
      (i32.and (struct.get $wide $x (local.get $wide)) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20))))
  (func (export "run") (result i32)
    (call $litter)
    (call $access)))`);
const {run} = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(run(), 0);
}
