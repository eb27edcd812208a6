"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 40;
// Blur, histogram and run-length coding on typed arrays.
const W = 256, a = Uint8ClampedArray.from({length: W * W}, (_, i) => (i >> 5) % 200 + rnd(30)), b = new Uint8ClampedArray(W * W), k = new Float32Array([1, 2, 1, 2, 4, 2, 1, 2, 1]).map(x => x / 16);
function blur(s, d) { for (let y = 1; y < W - 1; y++) for (let x = 1; x < W - 1; x++) { let t = 0; for (let j = 0; j < 3; j++) for (let i = 0; i < 3; i++) t += k[j * 3 + i] * s[(y + j - 1) * W + x + i - 1]; d[y * W + x] = t; } }
function rle(s, out) { let n = 0; for (let i = 0; i < s.length;) { let j = i; while (j < s.length && s[j] === s[i] && j - i < 255) j++; out.setUint16(n, s[i] << 8 | j - i); n += 2; i = j; } return n; }
const out = new DataView(new ArrayBuffer(2 * W * W)); let total = 0;
for (let r = 0; r < N; r++) { blur(a, b); a.set(b); const h = new Int32Array(256); for (let i = 0; i < b.length; i++) h[b[i]]++;
  const n = rle(b, out); for (let i = 0; i < n; i += 2) h[out.getUint8(i)] -= out.getUint8(i + 1); check(h.every(x => x === 0), "histogram"); total += n; }
console.log(total);
