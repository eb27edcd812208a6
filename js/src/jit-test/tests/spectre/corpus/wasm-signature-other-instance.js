// call_indirect of another instance's function, which has another signature
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $narrow (struct (field i32)))
  (type $wide (struct (field i64 i64 i64 i64) (field $x (mut i32))))
  (type $parent (sub (func (param (ref $narrow)) (result i32))))
  (type $takesNarrow (sub $parent (func (param (ref $narrow)) (result i32))))
  (table (export "table") 3 funcref)
  (func $access (export "access") (param (ref $wide)) (result i32)
    (if (result i32) (i32.and (struct.get $wide $x (local.get 0)) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20))))
  (func (export "numbers") (param i32) (result i32) (local.get 0))
  (func (export "fits") (type $takesNarrow) (i32.const 30))
  (func (export "call") (param $i i32) (result i32)
    (call_indirect (type $takesNarrow) (struct.new_default $narrow) (local.get $i))))`);
const instantiate = () => new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
const {table, call} = instantiate();
const {access, numbers, fits} = instantiate();
[access, numbers, fits].forEach((callee, i) => table.set(i, callee));

for (let n = 0; n < 12; n++) {
  let result;
  try {
    result = call(n % 3);
  } catch (error) {
    result = error.name;
  }
  assertEq(result, n % 3 == 2 ? 30 : 'RuntimeError');
}
