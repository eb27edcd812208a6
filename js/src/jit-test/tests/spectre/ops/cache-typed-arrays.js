// Inline caches for typed arrays and DataViews of fixed length

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const bytes = new Uint8Array(8);
const clamped = new Uint8ClampedArray(8);
const view = new DataView(new ArrayBuffer(16), 8);

check((a, i) => a[i], [bytes, 1.5], undefined);
check((a, i) => i in a, [bytes, 1], true);
check((a, x) => (a[0] = x, a[0]), [bytes, 7.5], 7);
check((a, x) => (a[0] = x, a[0]), [clamped, 300.5], 255);
check((a, x) => (a[0] = x, a[0]), [clamped, '300'], 255);
check(a => a.length + a.byteLength + a.byteOffset, [bytes], 16);
check(b => b.byteLength, [bytes.buffer], 8);
check(v => v.byteLength + v.byteOffset, [view], 16);
check(v => (v.setInt16(0, 7), v.getInt16(0)), [view], 7);
check(a => a.fill(1.5)[0], [new Float64Array(2)], 1.5);
check((a, b, i) => (a.set(b, i), a[i]), [bytes, Uint8Array.of(9), 1], 9);
check(a => new Uint8Array(a).length, [[1, 2]], 2);
check(a => Uint8Array.from(a).length, [[1, 2]], 2);
check(a => Uint8Array.from(a).length, [bytes], 8);
check(a => a.at(-1), [Uint8Array.of(9)], 9);

const words = new Int32Array(2);

check(a => Atomics.store(a, 0, 6), [words], 6);
check(a => Atomics.load(a, 0), [words], 6);
check(a => Atomics.exchange(a, 0, 6), [words], 6);
check(a => Atomics.compareExchange(a, 0, 1, 2), [words], 6);
check(a => Atomics.add(a, 0, 0) + Atomics.sub(a, 0, 0), [words], 12);
check(a => Atomics.and(a, 0, 7) + Atomics.or(a, 0, 2), [words], 12);
check(a => Atomics.xor(a, 0, 0), [words], 6);
