// The search for the handler of a suspension
// tiers: wasm-ion
// upstream: holds
// needs: none

// The search is in a module that the engine makes around the import.
const bytes = wasmTextToBinary(`(module
  (import "" "wait" (func $wait (param i32) (result i32)))
  (func $access (export "access") (param $n i32) (result i32)
    (if (result i32) (call $wait (local.get $n))
      (then (i32.const 10))
      (else (i32.const 20)))))`);
const wait = new WebAssembly.Suspending(async n => n % 2);
const {access} =
    new WebAssembly.Instance(new WebAssembly.Module(bytes), {"": {wait}}).exports;

const results = [];
for (let n = 0; n < 4; n++) {
  WebAssembly.promising(access)(n).then(result => results.push(result));
}
drainJobQueue();
assertEq(results.join(), "20,10,20,10");
