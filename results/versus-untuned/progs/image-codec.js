// Blurs an RGBA image, then encodes and decodes it with PNG's Paeth filter and a checksum, on typed arrays.
const W = 256, H = 160, STRIDE = W * 4;
const CRC = Uint32Array.from({ length: 256 }, (_, c) => {
  for (let k = 0; k < 8; k++) c = c & 1 ? 0xedb88320 ^ c >>> 1 : c >>> 1;
  return c;
});
function crc32(bytes) {
  let c = -1;
  for (let i = 0; i < bytes.length; i++) c = CRC[(c ^ bytes[i]) & 255] ^ c >>> 8;
  return ~c >>> 0;
}
function blur(src, kernel) {
  const out = new Uint8ClampedArray(src);
  for (let i = 8; i < src.length - 8; i++) {
    let sum = 0;
    for (let k = 0; k < kernel.length; k++) sum += kernel[k] * src[i + (k - 2) * 4];
    out[i] = sum;
  }
  return out;
}
function predict(pixels, i) {
  const hasLeft = i % STRIDE >= 4, hasUp = i >= STRIDE;
  const a = hasLeft ? pixels[i - 4] : 0, b = hasUp ? pixels[i - STRIDE] : 0;
  const c = hasLeft && hasUp ? pixels[i - STRIDE - 4] : 0;
  const pa = Math.abs(b - c), pb = Math.abs(a - c), pc = Math.abs(a + b - 2 * c);
  return pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
}
function encode(pixels) {
  const file = new Uint8Array(8 + pixels.length), header = new DataView(file.buffer);
  header.setUint16(0, W);
  header.setUint16(2, H);
  header.setUint32(4, crc32(pixels));
  for (let i = 0; i < pixels.length; i++) file[8 + i] = pixels[i] - predict(pixels, i);
  return file;
}
function decode(file) {
  const header = new DataView(file.buffer), body = file.subarray(8);
  const pixels = new Uint8ClampedArray(header.getUint16(0) * header.getUint16(2) * 4);
  for (let i = 0; i < pixels.length; i++) pixels[i] = body[i] + predict(pixels, i) & 255;
  if (crc32(pixels) !== header.getUint32(4)) throw new Error("checksum mismatch");
  return pixels;
}
if (crc32(Uint8Array.from("123456789", c => c.charCodeAt(0))) !== 0xcbf43926) throw new Error("bad CRC table");
let image = new Uint8ClampedArray(STRIDE * H).map((_, i) => (i >> 2) % W ^ i / STRIDE * (1 + i % 4) & 255);
const kernel = Float32Array.of(1, 4, 6, 4, 1).map(weight => weight / 16);
for (let frame = 0; frame < 14; frame++) image = decode(encode(blur(image, kernel)));
console.log("crc", crc32(image).toString(16));
