// Inline caches for the lengths of resizable buffers, and of those beyond int32

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const buffer = new ArrayBuffer(8, {maxByteLength: 16});
const shared = new SharedArrayBuffer(8, {maxByteLength: 16});

check(a => a.length + a.byteLength, [new Int16Array(buffer)], 12);
check(a => a.length + a.byteLength, [new Int16Array(shared)], 12);
check((a, i) => i in a, [new Int16Array(buffer), 1], true);
check(a => a.at(-1), [new Int16Array(buffer)], 0);
check(v => v.byteLength, [new DataView(buffer)], 8);
check(b => b.byteLength, [shared], 8);

// Nothing touches these pages, so they take no memory.
const size = 2 ** 31;
const large = new ArrayBuffer(size, {maxByteLength: size});

check(a => a.length, [new Int8Array(large)], size);
check(a => a.byteLength, [new Int8Array(large)], size);
check(v => v.byteLength, [new DataView(large)], size);
check(a => a.byteLength, [new Int8Array(size)], size);
