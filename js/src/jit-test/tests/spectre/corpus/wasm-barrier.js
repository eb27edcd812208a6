// The barriers of a field that holds an i31
// tiers: wasm-baseline wasm-ion
// upstream: gap

// Upstream reads at the address that an i31 spells. Nothing is mapped there in
// the shell, so the checker has no finding.
const bytes = wasmTextToBinary(`(module
  (type $cell (struct (field $x (mut anyref))))
  (global $cell (ref $cell) (struct.new_default $cell))
  (func $access (export "access") (param $value anyref) (result anyref)
    (struct.set $cell $x (global.get $cell) (local.get $value))
    (struct.get $cell $x (global.get $cell))))`);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

// The barrier before a store runs only while the collector marks.
startgc(1);
for (let n = 0; n < 10; n++) {
  const value = n % 3 ? 0x1234567 : {};
  assertEq(access(value), value);
}
finishgc();
