"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 4000;
// Adler-32 and a table-driven filter in wasm, checked against JavaScript.
const {mem, adler, apply} = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module (memory (export "mem") 1) (type $t (func (param i32) (result i32)))
 (func $a (type $t) (i32.add (local.get 0) (i32.const 7))) (func $b (type $t) (i32.xor (local.get 0) (i32.const 90))) (table funcref (elem $a $b))
 (func (export "apply") (param $k i32) (param $n i32) (local $i i32) (loop $l (i32.store8 (local.get $i) (call_indirect (type $t) (i32.load8_u (local.get $i)) (local.get $k))) (br_if $l (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))
 (func (export "adler") (param $n i32) (result i32) (local $i i32) (local $a i32) (local $b i32) (local.set $a (i32.const 1))
  (loop $l (local.set $a (i32.rem_u (i32.add (local.get $a) (i32.load8_u (local.get $i))) (i32.const 65521))) (local.set $b (i32.rem_u (i32.add (local.get $a) (local.get $b)) (i32.const 65521))) (br_if $l (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (i32.or (i32.shl (local.get $b) (i32.const 16)) (local.get $a))))`))).exports;
const u = new Uint8Array(mem.buffer, 0, 2048); u.forEach((_, i) => u[i] = rnd(256));
function ref() { let a = 1, b = 0; for (const x of u) { a = (a + x) % 65521; b = (a + b) % 65521; } return b << 16 | a; }
let h = 0; for (let r = 0; r < N; r++) { apply(r & 1, 2048); const s = adler(2048); if (r % 64 === 0) check(s === ref(), "adler"); h = Math.imul(h, 31) + s | 0; }
console.log(h);
