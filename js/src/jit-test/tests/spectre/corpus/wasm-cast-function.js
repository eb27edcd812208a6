// A call through a function reference that was cast
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $narrow (struct (field i32)))
  (type $wide (struct (field i64 i64 i64 i64) (field $x (mut i32))))
  (type $takesNarrow (func (param (ref $narrow)) (result i32)))
  (global $narrow (ref $narrow) (struct.new_default $narrow))
  (func (export "takesWide") (param (ref $wide)) (result i32)
    (local $value i32)
    (local.set $value (struct.get $wide $x (local.get 0)))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20))))
  (func $access (export "access") (param $callee funcref) (result i32)
    (call_ref $takesNarrow (global.get $narrow)
      (block $fits (result (ref $takesNarrow))
        (br_on_cast $fits funcref (ref $takesNarrow) (local.get $callee))
        (return (i32.const 0))))))`);
const {exports} = new WebAssembly.Instance(new WebAssembly.Module(bytes));

for (let n = 0; n < 10; n++) {
  assertEq(exports.access(exports.takesWide), 0);
}
