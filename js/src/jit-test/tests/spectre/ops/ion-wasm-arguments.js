// Ion's conversions of a wasm function's arguments

const {i32, i64, f32, f64} = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`
  (module
    (func (export "i32") (param i32) (result i32) local.get 0)
    (func (export "i64") (param i64) (result i64) local.get 0)
    (func (export "f32") (param f32) (result f32) local.get 0)
    (func (export "f64") (param f64) (result f64) local.get 0))`))).exports;

function passNumber(value) {
  return i32(value) + f32(value) + f64(value);
}

function passBigInt(value) {
  return i64(value);
}

const numbers = [1, true, numberToDouble(1)], bigInts = [1n, true, '1'];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(passNumber(numbers[n % 3]), 3);
  assertEq(passBigInt(bigInts[n % 3]), 1n);
}
