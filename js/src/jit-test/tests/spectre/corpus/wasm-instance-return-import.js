// The caller of a function that ends in a tail call to another instance
// tiers: wasm-baseline wasm-ion
// upstream: gap
// callee: leave

// Both modules keep their global in the same place.
function instantiate(struct, other) {
  const bytes = wasmTextToBinary(`(module
    (type $narrow (struct (field $x (mut i32))))
    (type $wide (struct (field i64 i64 i64 i64) (field $x (mut i32))))
    (import "" "other" (func $other))
    (global $own (mut (ref ${struct})) (struct.new_default ${struct}))
    (func (export "nothing"))
    (func $leave (export "leave") (return_call $other))
    (func $access (export "access") (result i32)
      (call $leave)
      (if (result i32)
        (i32.and (struct.get ${struct} $x (global.get $own)) (i32.const 1))
        (then (i32.const 10))
        (else (i32.const 20)))))`);
  const module = new WebAssembly.Module(bytes);
  return new WebAssembly.Instance(module, {"": {other}}).exports;
}
const {access} = instantiate("$wide", instantiate("$narrow", () => {}).nothing);

for (let n = 0; n < 10; n++) {
  assertEq(access(), 20);
}
