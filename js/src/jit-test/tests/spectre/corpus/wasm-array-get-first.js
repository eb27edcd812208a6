// Reference from element zero, which an empty GC array lacks
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (type $box (struct (field i32)))
  (type $boxes (array (mut (ref $box))))
  (func (export "make") (result (ref $boxes))
    (array.new_fixed $boxes 1 (struct.new $box (i32.const 13))))
  (func $access (export "access") (param $array (ref $boxes)) (result i32)
    (if (result i32) (struct.get $box 0 (array.get $boxes (local.get $array) (i32.const 0)))
      (then (i32.const 1))
      (else (i32.const 2)))))`);
const {make, access} = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

const array = make();
for (let n = 0; n < 10; n++) {
  assertEq(access(array), 1);
}
