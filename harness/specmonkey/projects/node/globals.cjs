// The globals that a bundle has beyond those of a plain script.
"use strict";
const { readBytes } = require("./files.cjs");
const { explain } = require("./refusal.cjs");

const { serialize, deserialize } = globalThis;

function define(name, value) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  return value;
}

function defineLazily(name, load) {
  if (name in globalThis) {
    return;
  }
  const set = value => define(name, value);
  Object.defineProperty(globalThis, name, { get: () => set(load()), set, configurable: true });
}

// Code that was built for the web fetches its .wasm file.
class Response {
  ok = true;
  status = 200;
  headers = new Map();
  #bytes;

  constructor(bytes) {
    this.#bytes = bytes;
  }

  async arrayBuffer() {
    return this.#bytes.buffer;
  }

  async bytes() {
    return this.#bytes;
  }

  async text() {
    return new TextDecoder().decode(this.#bytes);
  }

  async json() {
    return JSON.parse(await this.text());
  }
}

async function fetch(place) {
  if (/^(?!file:)[a-z]+:/i.test(place)) {
    throw new TypeError(explain(`fetch of ${String(place).split(":")[0]}: addresses`));
  }
  return new Response(readBytes(place));
}

const bodyOf = async response => (await response).arrayBuffer();
Object.assign(WebAssembly, {
  compileStreaming: async (response, ...rest) =>
    WebAssembly.compile(await bodyOf(response), ...rest),
  instantiateStreaming: async (response, ...rest) =>
    WebAssembly.instantiate(await bodyOf(response), ...rest),
});

function btoa(input) {
  const text = `${input}`;
  if (/[^\0-\xff]/.test(text)) {
    throw new TypeError("btoa takes only characters up to U+00FF");
  }
  return Uint8Array.from(text, character => character.charCodeAt(0)).toBase64();
}

const atob = text =>
  Array.from(Uint8Array.fromBase64(`${text}`), byte => String.fromCharCode(byte)).join("");

define("global", globalThis);
define("process", require("./process.cjs"));
define("Response", Response);
define("fetch", fetch);
define("atob", atob);
define("btoa", btoa);
define("structuredClone", (value, options) => deserialize(serialize(value, options?.transfer)));

module.exports = { defineLazily };
