// Random numbers. The shell cannot read the kernel's, so ChaCha20 stretches a key from there.
"use strict";
const { chacha20 } = require("@noble/ciphers/chacha");

// `specmonkey js` gives one. Runs that are only timed or checked keep no secret, and must repeat.
const given = process.env.SPECMONKEY_RANDOM_KEY;
const key = given
  ? Uint8Array.fromHex(given)
  : Uint8Array.from({ length: 32 }, () => Math.random() * 256);
const calls = new BigUint64Array(2);

function getRandomValues(view) {
  const bytes = new Uint8Array(view.buffer ?? view, view.byteOffset, view.byteLength);
  calls[0]++;
  bytes.set(chacha20(key, new Uint8Array(calls.buffer, 0, 12), new Uint8Array(bytes.length)));
  return view;
}

function randomFillSync(view, offset = 0, size = view.length - offset) {
  getRandomValues(view.subarray ? view.subarray(offset, offset + size) : view);
  return view;
}

function randomBytes(size, callback) {
  const bytes = getRandomValues(require("node:buffer").Buffer.alloc(size));
  return callback ? queueMicrotask(() => callback(null, bytes)) : bytes;
}

function randomUUID() {
  const bytes = getRandomValues(new Uint8Array(16));
  bytes[6] = 0x40 | (bytes[6] & 0x0f);
  bytes[8] = 0x80 | (bytes[8] & 0x3f);
  return bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

module.exports = {
  getRandomValues,
  randomBytes,
  randomFillSync,
  randomUUID,
  webcrypto: { getRandomValues, randomUUID },
};
