// As much of `fs` as it takes to read and write whole files.
"use strict";
const { namesIn, readBytes, writeBytes } = require("./files.cjs");
const { explain } = require("./refusal.cjs");

const encodingIn = options => (typeof options === "string" ? options : options?.encoding);

function readFileSync(place, options) {
  const encoding = encodingIn(options);
  const bytes = readBytes(place);
  if (/^utf-?8$/i.test(encoding)) {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  }
  const buffer = require("node:buffer").Buffer.from(bytes.buffer);
  return encoding ? buffer.toString(encoding) : buffer;
}

function writeFileSync(place, data, options) {
  const flag = options?.flag ?? "w";
  if (typeof place === "number" || !["w", "a"].includes(flag)) {
    throw new Error(explain("fs.writeFile with a descriptor, or a flag other than w and a"));
  }
  const { Buffer } = require("node:buffer");
  const bytes = ArrayBuffer.isView(data)
    ? Buffer.from(data.buffer, data.byteOffset, data.byteLength)
    : Buffer.from(data, encodingIn(options));
  const before = flag === "a" && succeeds(readBytes, place) ? [readBytes(place)] : [];
  writeBytes(place, Buffer.concat([...before, bytes]));
}

const appendFileSync = (place, data, options) =>
  writeFileSync(place, data, { encoding: encodingIn(options), flag: "a" });

function succeeds(call, place) {
  try {
    call(place);
    return true;
  } catch {
    return false;
  }
}

function statSync(place) {
  const isDirectory = succeeds(namesIn, place);
  const size = isDirectory ? 0 : readBytes(place).length;
  return { size, isFile: () => !isDirectory, isDirectory: () => isDirectory };
}

function readdirSync(place, options) {
  if (options?.withFileTypes || options?.recursive) {
    throw new Error(explain("fs.readdir with options"));
  }
  return namesIn(place);
}

const promised =
  call =>
  async (...values) =>
    call(...values);

const withCallback =
  call =>
  (...values) => {
    const callback = values.pop();
    promised(call)(...values).then(result => callback(null, result), callback);
  };

const fs = { existsSync: place => succeeds(statSync, place), promises: {} };
const calls = { appendFileSync, readFileSync, readdirSync, statSync, writeFileSync };
for (const [name, call] of Object.entries(calls)) {
  fs[name] = call;
  fs[name.replace("Sync", "")] = withCallback(call);
  fs.promises[name.replace("Sync", "")] = promised(call);
}

module.exports = fs;
