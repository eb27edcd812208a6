const ROUNDS = 1600;
// Expression trees as GC structs, kept in a GC array and evaluated with casts.
let notes = 0;
const x = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module
 (type $node (sub (struct (field i32))))
 (type $var (sub $node (struct (field i32) (field i64))))
 (type $bin (sub $node (struct (field i32) (field anyref) (field anyref))))
 (type $env (array (mut i16))) (type $forest (array (mut anyref)))
 (import "e" "note" (func $note (param i32)))
 (func $build (param $d i32) (param $s i32) (result anyref)
  (if (i32.eqz (local.get $d)) (then
   (if (i32.and (local.get $s) (i32.const 2)) (then (return (ref.i31 (local.get $s)))))
   (return (struct.new $var (i32.and (local.get $s) (i32.const 31)) (i64.extend_i32_u (local.get $s))))))
  (struct.new $bin (local.get $s) (call $build (i32.sub (local.get $d) (i32.const 1)) (i32.add (i32.mul (local.get $s) (i32.const 3)) (i32.const 1)))
    (call $build (i32.sub (local.get $d) (i32.const 1)) (i32.add (local.get $s) (i32.const 7)))))
 (func $eval (param $n anyref) (param $e (ref $env)) (result i32) (local $b (ref null $bin))
  (if (ref.test (ref i31) (local.get $n)) (then (return (i31.get_s (ref.cast (ref i31) (local.get $n))))))
  (local.set $b (block $isbin (result (ref $bin)) (br_on_cast $isbin anyref (ref $bin) (local.get $n)) (drop)
   (return (i32.add (i32.wrap_i64 (struct.get $var 1 (ref.cast (ref $var) (local.get $n)))) (array.get_u $env (local.get $e) (struct.get $node 0 (ref.cast (ref $node) (local.get $n))))))))
  (i32.add (i32.mul (call $eval (struct.get $bin 1 (local.get $b)) (local.get $e)) (i32.const 5)) (i32.xor (struct.get $bin 0 (local.get $b)) (call $eval (struct.get $bin 2 (local.get $b)) (local.get $e)))))
 (func (export "run") (param $s i32) (result i32) (local $f (ref $forest)) (local $e (ref $env)) (local $i i32) (local $h i32)
  (local.set $f (array.new_default $forest (i32.const 32))) (local.set $e (array.new $env (local.get $s) (i32.add (i32.const 32) (i32.and (local.get $s) (i32.const 7)))))
  (loop $l (array.set $forest (local.get $f) (local.get $i) (call $build (i32.const 5) (i32.add (local.get $s) (local.get $i))))
   (br_if $l (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (array.len (local.get $f)))))
  (array.copy $forest $forest (local.get $f) (i32.const 0) (local.get $f) (i32.const 8) (i32.const 4))
  (local.set $i (i32.const 96))
  (loop $l (local.set $h (i32.add (local.get $h) (call $eval (array.get $forest (local.get $f) (i32.and (local.get $i) (i32.const 31))) (local.get $e))))
   (array.set $env (local.get $e) (i32.and (local.get $i) (i32.const 31)) (local.get $h))
   (br_if $l (local.tee $i (i32.sub (local.get $i) (i32.const 1)))))
  (call $note (local.get $h)) (local.get $h)))`)), { e: { note(v) { notes ^= v; } } }).exports;
let h = 0;
for (let r = 0; r < ROUNDS; r++) h = (h * 31 + x.run(r)) | 0;
print("wasm_gc", h, notes);
