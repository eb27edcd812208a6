// A spell checker whose edit distance runs in wasm, with JavaScript glue that copies words into its memory.
const { memory, distance } = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module
  (memory (export "memory") 1)
  (func $min (param i32 i32) (result i32) (select (local.get 0) (local.get 1) (i32.lt_u (local.get 0) (local.get 1))))
  (func (export "distance") (param $a i32) (param $n i32) (param $b i32) (param $m i32) (result i32)
    (local $i i32) (local $j i32) (local $diagonal i32) (local $up i32) (local $left i32)
    (loop $init
      (i32.store8 (local.get $j) (i32.add (local.get $j) (i32.const 1)))
      (br_if $init (i32.lt_u (local.tee $j (i32.add (local.get $j) (i32.const 1))) (local.get $m))))
    (loop $rows
      (local.set $diagonal (local.get $i))
      (local.set $left (i32.add (local.get $i) (i32.const 1)))
      (local.set $j (i32.const 0))
      (loop $columns
        (local.set $up (i32.load8_u (local.get $j)))
        (local.set $left (call $min
          (i32.add (call $min (local.get $up) (local.get $left)) (i32.const 1))
          (i32.add (local.get $diagonal) (i32.ne (i32.load8_u (i32.add (local.get $a) (local.get $i)))
                                                 (i32.load8_u (i32.add (local.get $b) (local.get $j)))))))
        (i32.store8 (local.get $j) (local.get $left))
        (local.set $diagonal (local.get $up))
        (br_if $columns (i32.lt_u (local.tee $j (i32.add (local.get $j) (i32.const 1))) (local.get $m))))
      (br_if $rows (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
    (local.get $left)))`))).exports;
const heap = new Uint8Array(memory.buffer), QUERY = 64;
function store(text, at) {
  for (let i = 0; i < text.length; i++) heap[at + i] = text.charCodeAt(i);
  return at + text.length;
}
const SYLLABLES = ["con", "ter", "ma", "li", "sion", "pre", "ver", "ous", "da", "ment"], dictionary = [];
let free = 128;
for (let n = 0; n < 1000; n++) {
  const text = [...String(n).padStart(3, "0")].map(digit => SYLLABLES[digit]).join("");
  dictionary.push({ text, at: free });
  free = store(text, free);
}
function suggest(typed) {
  store(typed, QUERY);
  let best = { text: "", edits: Infinity };
  for (const { text, at } of dictionary) {
    const edits = distance(QUERY, typed.length, at, text.length);
    if (edits < best.edits) best = { text, edits };
  }
  return best;
}
let letters = 0;
for (let n = 0; n < 350; n++) {
  const { text } = dictionary[n * 13 % 1000], cut = n % text.length;
  const best = suggest(text.slice(0, cut) + "x" + text.slice(cut));
  if (best.edits !== 1) throw new Error(`${text}: ${best.edits} edits`);
  letters += best.text.length;
}
console.log("letters", letters);
