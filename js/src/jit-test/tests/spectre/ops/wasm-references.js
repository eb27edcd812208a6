// Wasm's casts, tables, barriers and string builtins

const bytes = wasmTextToBinary(`(module
  (type $box (sub (struct (field $x (mut anyref)))))
  (type $boxes (array (mut anyref)))
  (import "wasm:js-string" "test" (func $test (param externref) (result i32)))
  (import "wasm:js-string" "cast"
    (func $cast (param externref) (result (ref extern))))
  (import "wasm:js-string" "length"
    (func $length (param externref) (result i32)))
  (table $functions i64 2 funcref)
  (table $objects 2 anyref)
  (func (export "box") (result anyref) (struct.new_default $box))
  (func (export "kind") (param $object anyref) (result i32)
    (i32.add (ref.test (ref struct) (local.get $object))
             (ref.test (ref $box) (local.get $object))))
  (func (export "open") (param $object anyref) (result anyref)
    (if (ref.test (ref i31) (local.get $object))
      (then (return (local.get $object))))
    (struct.get $box $x
      (block $isBox (result (ref $box))
        (br_on_cast $isBox anyref (ref $box) (local.get $object))
        return)))
  (func (export "narrow") (param $object anyref) (result anyref)
    (ref.cast (ref $box) (ref.cast (ref struct) (local.get $object))))
  (func (export "present") (param $object anyref) (result anyref)
    (ref.as_non_null (local.get $object)))
  (func (export "keep") (param $box (ref $box)) (param $i i32) (result anyref)
    (local $boxes (ref $boxes))
    (local.set $boxes (array.new_default $boxes (i32.const 4)))
    (array.set $boxes (local.get $boxes) (local.get $i) (local.get $box))
    (array.copy $boxes $boxes (local.get $boxes) (i32.const 0)
      (local.get $boxes) (local.get $i) (i32.const 1))
    (struct.set $box $x (local.get $box) (local.get $boxes))
    (table.set $objects (local.get $i)
      (array.get $boxes (local.get $boxes) (i32.const 0)))
    (table.get $objects (local.get $i)))
  (func (export "callee") (param $i i64) (result funcref)
    (table.get $functions (local.get $i)))
  (func (export "size") (param $string externref) (result i32)
    (i32.add (call $test (local.get $string))
             (call $length (call $cast (local.get $string))))))`);
const module = new WebAssembly.Module(bytes, {builtins: ["js-string"]});
const {box, kind, open, narrow, present, keep, callee, size} =
    new WebAssembly.Instance(module, {}).exports;

for (let n = 0; n < 4; n++) {
  const object = box();
  assertEq(kind(object), 2);
  assertEq(kind("string"), 0);
  assertEq(open(object), null);
  assertEq(open(7), 7);
  assertEq(narrow(object), object);
  assertEq(present(object), object);
  assertEq(keep(object, 1), object);
  assertEq(callee(1n), null);
  assertEq(size("abc"), 4);
}
