const ROUNDS = 1200;
// An open-addressing hash table of counters in a 64-bit memory.
const x = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module (memory i64 4)
 (global $s (mut i64) (i64.const 88172645463325252))
 (func $next (result i64) (global.set $s (i64.add (i64.mul (global.get $s) (i64.const 6364136223846793005)) (i64.const 1))) (i64.shr_u (global.get $s) (i64.const 51)))
 (func $bump (param $k i64) (result i32) (local $p i64) (local $e i64)
  (local.set $p (i64.shl (i64.shr_u (i64.mul (local.get $k) (i64.const 0x2545F4914F6CDD1D)) (i64.const 51)) (i64.const 4)))
  (block $f (loop $l (local.set $e (i64.load (local.get $p)))
   (br_if $f (i32.or (i64.eqz (local.get $e)) (i64.eq (local.get $e) (local.get $k))))
   (local.set $p (i64.and (i64.add (local.get $p) (i64.const 16)) (i64.const 131071))) (br $l)))
  (i64.store (local.get $p) (local.get $k))
  (i32.store offset=8 (local.get $p) (i32.add (i32.load offset=8 (local.get $p)) (i32.const 1)))
  (f32.store offset=12 (local.get $p) (f32.add (f32.load offset=12 (local.get $p)) (f32.const 0.5)))
  (i32.load offset=8 (local.get $p)))
 (func (export "run") (param $n i32) (result i64) (local $h i64)
  (memory.fill (i64.const 0) (i32.const 0) (i64.const 131072))
  (loop $l (local.set $h (i64.add (i64.rotl (local.get $h) (i64.const 5)) (i64.extend_i32_u (call $bump (i64.add (call $next) (i64.const 1))))))
   (br_if $l (local.tee $n (i32.sub (local.get $n) (i32.const 1))))) (local.get $h)))`))).exports;
let h = 0n;
for (let r = 0; r < ROUNDS; r++) h ^= x.run(8000);
print("wasm_mem64", h);
