const ROUNDS = 900;
// A bytecode VM whose handlers lie in a table, some from a plug-in module and one from JS.
const make = (t, i) => new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(t)), i).exports;
const plug = make(`(module (global $c (mut i32) (i32.const 0))
 (func (export "rot") (param i32 i32) (result i32) (global.set $c (i32.add (global.get $c) (i32.const 1))) (i32.add (global.get $c) (i32.rotl (local.get 0) (local.get 1))))
 (func (export "sub") (param i32 i32) (result i32) (i32.sub (local.get 0) (local.get 1))))`);
const vm = make(`(module (type $op (func (param i32 i32) (result i32)))
 (import "e" "rot" (func $rot (type $op))) (import "e" "host" (func $host (type $op)))
 (memory (export "mem") 1) (table $t (export "tab") 8 funcref) (table $x (export "objs") 4 externref)
 (elem (table $t) (i32.const 0) func $add $xor $mul $rot $add $tail $xor $host)
 (func $add (type $op) (i32.add (local.get 0) (local.get 1)))
 (func $xor (type $op) (i32.xor (local.get 0) (local.get 1)))
 (func $mul (type $op) (i32.mul (local.get 0) (i32.or (local.get 1) (i32.const 1))))
 (func $tail (type $op) (return_call_indirect $t (type $op) (local.get 0) (i32.const 77) (i32.and (local.get 1) (i32.const 3))))
 (func (export "swap") (param $i i32) (param $o externref) (result externref) (table.get $x (local.get $i)) (table.set $x (local.get $i) (local.get $o)))
 (func (export "run") (param $a i32) (param $n i32) (result i32) (local $p i32)
  (loop $l (local.set $a (call_indirect $t (type $op) (local.get $a) (i32.load8_u offset=1 (local.get $p)) (i32.load8_u (local.get $p))))
   (br_if $l (i32.lt_u (local.tee $p (i32.add (local.get $p) (i32.const 2))) (local.get $n)))) (local.get $a)))`, { e: { rot: plug.rot, host: (a, b) => (a >>> 1) + b | 0 } });
const code = new Uint8Array(vm.mem.buffer);
for (let i = 0, s = 3; i < 16000; i += 2) { s = (s * 75 + 74) % 65537; code[i] = s % 50 ? s % 7 : 7; code[i + 1] = s >> 4; }
let h = 1;
for (let r = 0; r < ROUNDS; r++) { vm.tab.set(4, r & 1 ? plug.sub : plug.rot); h = vm.run(h, 16000); for (let i = 0; i < 40; i++) h ^= vm.swap(i & 3, { i })?.i; }
print("wasm_table", h);
