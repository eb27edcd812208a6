// A cast of a reference that select has taken from a local of a narrower type

const {access} = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module
  (type $link (struct (field i32) (field anyref)))
  (global $kept (mut anyref) (ref.null any))
  (func $nothing)
  (table funcref (elem $nothing))
  (func (export "access") (param $number i32) (result i32) (local $link (ref null $link))
    (local.set $link (struct.new $link (local.get $number) (global.get $kept)))
    (global.set $kept (local.get $link))
    (call_indirect (i32.const 0))
    (if (result i32)
      (i31.get_u (ref.cast i31ref (select (result anyref)
        (local.get $link) (ref.i31 (local.get $number))
        (i32.gt_u (local.get $number) (i32.const 6)))))
      (then (i32.const 2))
      (else (global.set $kept (struct.get $link 1 (local.get $link))) (i32.const 3)))))`))).exports;

for (let n = 0; n < 10; n++) {
  let result;
  try {
    result = access(n & 1 ? 1 : 7);
  } catch (error) {
    result = error instanceof WebAssembly.RuntimeError;
  }
  assertEq(result, n & 1 ? 2 : true);
}
