// An anyref that becomes a value of JavaScript
// tiers: baseline ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (import "" "pass" (func $pass (param externref) (result externref)))
  (func (export "echo") (param externref) (result externref)
    (call $pass (local.get 0))))`);
const {echo} = new WebAssembly.Instance(new WebAssembly.Module(bytes),
                                        {"": {pass: value => value}}).exports;

function access(value) {
  const result = echo(value);
  return typeof result == "object" ? result.x : result.length;
}

with ({}) {}
const values = [{x: 1}, "ab", 0x1234567];
for (let n = 0; n < 120; n++) {
  assertEq(access(values[n % 3]), [1, 2, undefined][n % 3]);
}
