// The result of an import that throws

const bytes = wasmTextToBinary(`(module
  (type $point (struct (field $x i32)))
  (import "" "find" (func $find (param i64) (result (ref $point))))
  (func (export "make") (result (ref $point)) (struct.new_default $point))
  (func (export "access") (param i64) (result i32)
    (if (result i32) (struct.get $point $x (call $find (local.get 0)))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const find = key => {
  if (key) {
    throw 'missing';
  }
  return make();
};
const {access, make} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes), {'': {find}}).exports;

for (let n = 0; n < 10; n++) {
  let thrown;
  try {
    access(1n);
  } catch (error) {
    thrown = error;
  }
  assertEq(thrown, 'missing');
  assertEq(access(0n), 20);
}
