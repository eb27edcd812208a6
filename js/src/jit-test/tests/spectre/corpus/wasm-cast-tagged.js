// A test of whether an i31 or a string is a struct
// tiers: wasm-baseline wasm-ion
// upstream: holds
// needs: none

// Upstream reads at the address that an i31 spells. Nothing is mapped there in
// the shell, so the checker has no finding.
const bytes = wasmTextToBinary(`(module
  (func $access (export "access") (param $object anyref) (result i32)
    (ref.test (ref struct) (local.get $object))))`);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

for (let n = 0; n < 10; n++) {
  assertEq(access(n % 2 ? 0x123456 : "a string"), 0);
}
