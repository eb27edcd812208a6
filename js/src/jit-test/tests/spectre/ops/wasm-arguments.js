// Ion's conversion of any value to an externref, as it calls wasm

const bytes = wasmTextToBinary(`(module
  (func (export "echo") (param externref) (result externref) (local.get 0)))`);
const {echo} = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
const pass = value => echo(value);

with ({}) {}
const values = [{}, "string", 7, 1.5, null];
for (let n = 0; n < 150; n++) {
  const value = values[n % values.length];
  assertEq(pass(value), value);
}
