const ROUNDS = 110;
// Packs sensor records, checksums them, and filters them.
const N = 1000, buf = new ArrayBuffer(N * 19, { maxByteLength: N * 40 }), dv = new DataView(buf), bytes = new Uint8Array(buf);
const T = new Int32Array(256).map((_, c) => { for (let k = 0; k < 8; k++) c = c & 1 ? 0xedb88320 ^ (c >>> 1) : c >>> 1; return c; });
const sig = new Float64Array(N), px = new Uint8ClampedArray(N), hist = new Uint16Array(256);
function pack(r) { for (let i = 0, o = 0; i < N; i++, o += 19) { dv.setUint8(o, i); dv.setInt16(o + 1, i * r, true); dv.setUint32(o + 3, i * 40503); dv.setFloat32(o + 7, i / 8, true); dv.setFloat64(o + 11, (i + r) % 97 / 4); } }
function crc(b) { let c = -1; for (let i = 0; i < b.length; i++) c = T[(c ^ b[i]) & 255] ^ (c >>> 8); return ~c; }
function unpack() { for (let i = 0, o = 0; i < N; i++, o += 19) sig[i] = dv.getFloat64(o + 11) + dv.getFloat32(o + 7, true) + (dv.getInt16(o + 1, true) & 63); }
function smooth() { for (let i = 1; i < N - 1; i++) hist[px[i] = (sig[i - 1] + 2 * sig[i] + sig[i + 1]) / 3]++; }
let h = 0;
for (let r = 0; r < ROUNDS; r++) { buf.resize(N * 19 + r % 5); pack(r); unpack(); smooth(); h = (h * 31 + crc(bytes) + crc(px.subarray(10, 500)) + hist[r & 255]) | 0; }
print("typed_codec", h);
