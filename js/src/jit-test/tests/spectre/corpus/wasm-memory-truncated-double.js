// A load at an address that was truncated from a double
// tiers: wasm-baseline wasm-ion
// upstream: gap

const bytes = wasmTextToBinary(`(module
  (memory 1)
  (func $access (export "access") (param $x f64) (result i32) (local $value i32)
    (local.set $value (i32.load8_u
      (i32.trunc_sat_f64_u (local.get $x))))
    (if (result i32) (i32.and (local.get $value) (i32.const 1))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

// A negative number becomes zero, but is first converted to 64 bits.
for (let n = 0; n < 10; n++) {
  assertEq(access(n % 2 ? 8 : -8), 20);
}
