// Direct calls from Ion to wasm

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const {half, same} = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module
  (func (export "half") (param f64) (result f64) (f64.mul (local.get 0) (f64.const 0.5)))
  (func (export "same") (param externref) (result externref) (local.get 0)))`))).exports;
const object = {};

check(x => half(x), [0.75, 1.5], [NaN, NaN]);
check(x => same(x), [object, object], ['a', 'a'], [1, 1], [null, null], [1.5, 1.5]);
