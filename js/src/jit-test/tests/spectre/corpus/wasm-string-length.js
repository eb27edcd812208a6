// The length of a string, by its builtin
// tiers: wasm-ion
// upstream: gap

// Upstream reads at the address that an i31 spells. Nothing is mapped there in
// the shell, so the checker has no finding.
const bytes = wasmTextToBinary(`(module
  (import "wasm:js-string" "length"
    (func $length (param externref) (result i32)))
  (func $access (export "access") (param $string externref) (result i32)
    (if (result i32)
      (i32.and (call $length (local.get $string)) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const module = new WebAssembly.Module(bytes, {builtins: ["js-string"]});
const {access} = new WebAssembly.Instance(module, {}).exports;

for (let n = 0; n < 10; n++) {
  let result;
  try {
    result = access(n % 2 ? "odd" : 0x1234567);
  } catch (error) {
    result = error instanceof WebAssembly.RuntimeError;
  }
  assertEq(result, n % 2 ? 10 : true);
}
