// As much of `fs` as it takes to read whole files.
"use strict";
const { namesIn, readBytes } = require("./files.cjs");
const { explain } = require("./refusal.cjs");

function readFileSync(place, options) {
  const encoding = typeof options === "string" ? options : options?.encoding;
  const bytes = readBytes(place);
  if (/^utf-?8$/i.test(encoding)) {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  }
  const buffer = require("node:buffer").Buffer.from(bytes.buffer);
  return encoding ? buffer.toString(encoding) : buffer;
}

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

const promised = call => async (...values) => call(...values);

const withCallback = call => (...values) => {
  const callback = values.pop();
  promised(call)(...values).then(result => callback(null, result), callback);
};

module.exports = {
  existsSync: place => succeeds(statSync, place),
  readFileSync,
  readdirSync,
  statSync,
  readFile: withCallback(readFileSync),
  readdir: withCallback(readdirSync),
  stat: withCallback(statSync),
  promises: {
    readFile: promised(readFileSync),
    readdir: promised(readdirSync),
    stat: promised(statSync),
  },
};
