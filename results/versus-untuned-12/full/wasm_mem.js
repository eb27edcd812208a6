const ROUNDS = 1000;
// Game of Life in a 32-bit memory that grows, with an imported generator.
let seed = 5;
const x = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module
 (import "env" "rnd" (func $rnd (result i32))) (memory (export "mem") 1 8)
 (func (export "seed") (param $n i32) (loop $l
   (i32.store8 (i32.add (i32.const 128) (i32.and (call $rnd) (i32.const 8191))) (i32.const 1))
   (br_if $l (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))
 (func $row (param $p i32) (result i32) (i32.add (i32.load8_u (local.get $p)) (i32.add (i32.load8_u offset=1 (local.get $p)) (i32.load8_u offset=2 (local.get $p)))))
 (func (export "step") (result i32) (local $p i32) (local $n i32) (local $v i32) (local $t i32)
  (local.set $p (i32.const 128))
  (loop $l
   (local.set $n (i32.add (call $row (i32.sub (local.get $p) (i32.const 65))) (i32.add (call $row (i32.sub (local.get $p) (i32.const 1))) (call $row (i32.add (local.get $p) (i32.const 63))))))
   (block $d (block $keep (block $born (block $die (br_table $born $keep $die (i32.sub (local.get $n) (i32.const 3))))
     (local.set $v (i32.const 0)) (br $d)) (local.set $v (i32.const 1)) (br $d)) (local.set $v (i32.load8_u (local.get $p))))
   (i32.store8 offset=16384 (local.get $p) (local.get $v)) (local.set $t (i32.add (local.get $t) (local.get $v)))
   (br_if $l (i32.lt_u (local.tee $p (i32.add (local.get $p) (i32.const 1))) (i32.const 8320))))
  (memory.copy (i32.const 128) (i32.const 16512) (i32.const 8192)) (local.get $t))
 (func (export "grow") (result i32) (memory.grow (i32.const 1))))`)), { env: { rnd: () => (seed = (Math.imul(seed, 1103515245) + 12345) | 0) >>> 12 } }).exports;
let h = 0; x.seed(3000);
for (let r = 0; r < ROUNDS; r++) { x.seed(50); h = (h * 31 + x.step()) | 0; if (r % 64 == 1) h ^= x.grow(); }
print("wasm_mem", h);
