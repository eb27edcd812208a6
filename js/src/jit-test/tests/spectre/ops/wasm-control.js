// Wasm's branches on references, and exceptions that are thrown again

const bytes = wasmTextToBinary(`(module
  (type $box (struct (field $x anyref)))
  (tag $failure (param i32))
  (global $last (mut anyref) (ref.null any))
  (func (export "classify") (param $value anyref) (result i32)
    (block $isNull
      (global.set $last
        (struct.new $box (br_on_null $isNull (local.get $value))))
      (block $other (result anyref)
        (br_on_cast_fail $other anyref (ref i31) (local.get $value))
        (return (i31.get_s)))
      (return (i32.const -1)))
    (i32.const -2))
  (func $fail (param i32)
    try
      (throw $failure (local.get 0))
    catch_all
      rethrow 0
    end)
  (func (export "recover") (param i32) (result i32)
    (block $caught (result i32)
      (try_table (catch $failure $caught)
        (throw_ref
          (block $any (result exnref)
            (try_table (catch_all_ref $any) (call $fail (local.get 0)))
            unreachable)))
      unreachable)))`);
const {classify, recover} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 4; n++) {
  assertEq(classify(n), n);
  assertEq(classify({}), -1);
  assertEq(classify(null), -2);
  assertEq(recover(n), n);
}
