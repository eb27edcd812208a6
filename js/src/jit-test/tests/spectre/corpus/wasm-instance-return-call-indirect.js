// return_call_indirect of another instance's function
// tiers: wasm-baseline wasm-ion
// upstream: gap
// callee: read

// Both modules keep their global in the same place.
function instantiate(struct) {
  const bytes = wasmTextToBinary(`(module
    (type $narrow (struct (field $x (mut i32))))
    (type $wide (struct (field i64 i64 i64 i64) (field $x (mut i32))))
    (type $get (func (param (ref $narrow)) (result i32)))
    (table (export "table") 2 (ref null $get))
    (global $own (mut (ref ${struct})) (struct.new_default ${struct}))
    (func $read (export "read") (type $get)
      (if (result i32)
        (i32.and (struct.get ${struct} $x (global.get $own))
          (struct.get $narrow $x (local.get 0)))
        (then (i32.const 10))
        (else (i32.const 20))))
    (func $access (export "access") (param $i i32) (result i32)
      (return_call_indirect (type $get) (struct.new_default $narrow) (local.get $i))))`);
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
}
const {access, read, table} = instantiate("$narrow");
table.set(0, instantiate("$wide").read);
table.set(1, read);

for (let n = 0; n < 10; n++) {
  assertEq(access(n % 2), 20);
}
