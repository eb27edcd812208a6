// Which of Node's modules and globals have a stand-in, and the refusal of the rest.
"use strict";
const fs = require("node:fs");
const nodeModule = require("node:module");
const path = require("node:path");

const quote = JSON.stringify;
const OURS = path.resolve(__dirname, "../node");
const LIBRARIES = fs.realpathSync(process.env.NODE_PATH);

const supplied = name => path.join(OURS, name);
const ours = name => `require(${quote(supplied(name))})`;
const library = name => `require(${quote(path.join(LIBRARIES, name))})`;
const builtin = name => `require("node:${name}")`;

const MODULES = {
  assert: library("assert"),
  "assert/strict": `${builtin("assert")}.strict`,
  // React's server makes one as it loads.
  async_hooks: `{ AsyncLocalStorage: function () {
    return ${ours("refusal.cjs")}.refused("async_hooks.AsyncLocalStorage");
  } }`,
  buffer: library("buffer"),
  console: "console",
  crypto: ours("crypto.cjs"),
  events: library("events"),
  fs: ours("fs.cjs"),
  "fs/promises": `${builtin("fs")}.promises`,
  module: `{ createRequire: ${ours("commonjs.cjs")}.createRequire }`,
  os: `{ EOL: "\\n", endianness: () => "LE", platform: () => "linux", type: () => "Linux" }`,
  path: `(path => Object.assign(path, { posix: path }))(${library("path-browserify")})`,
  "path/posix": builtin("path"),
  perf_hooks: "{ performance }",
  process: "process",
  querystring: library("querystring-es3"),
  stream: library("readable-stream/lib/ours/browser.js"),
  "stream/promises": `${builtin("stream")}.promises`,
  string_decoder: library("string_decoder"),
  timers: "{ setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate }",
  "timers/promises": `{
    setTimeout: (delay, value) => new Promise(resolve => setTimeout(resolve, delay, value)),
    setImmediate: value => new Promise(resolve => setImmediate(resolve, value)),
  }`,
  tty: "{ isatty: () => false }",
  url: ours("url.cjs"),
  util: `Object.assign(${library("util")}, { TextEncoder, TextDecoder })`,
  "util/types": `${builtin("util")}.types`,
  worker_threads: "{ isMainThread: true, parentPort: null, workerData: null, threadId: 0 }",
};

// These are large, so a bundle has them only if it names them. globals.cjs has the small ones.
const GLOBALS = {
  AbortController: `${ours("events.cjs")}.AbortController`,
  AbortSignal: `${ours("events.cjs")}.AbortSignal`,
  Event: `${ours("events.cjs")}.Event`,
  EventTarget: `${ours("events.cjs")}.EventTarget`,
  Buffer: `${builtin("buffer")}.Buffer`,
  URL: `${builtin("url")}.URL`,
  URLSearchParams: `${builtin("url")}.URLSearchParams`,
  crypto: `${builtin("crypto")}.webcrypto`,
};

const isBuiltin = name => name.startsWith("node:") || nodeModule.isBuiltin(name);
const isStandIn = file => file.startsWith(`${OURS}/`);
const isSupplied = file => isStandIn(file) || file.startsWith(`${LIBRARIES}/`);
const globalsAmong = names => Object.keys(GLOBALS).filter(name => names.has(name));

// A package may name a module on a path that never runs, so there only a use of it is refused.
function resolve(specifier, kind, isFromUser) {
  const name = specifier.replace(/^node:/, "");
  if (Object.hasOwn(MODULES, name) || (!isFromUser && nodeModule.isBuiltin(specifier))) {
    return { namespace: "specmonkey-builtin", path: name };
  }
  if (isFromUser && kind === "import-statement") {
    return { errors: [{ text: require(supplied("refusal.cjs")).explain(`module "${name}"`) }] };
  }
  return { namespace: "specmonkey-refused", path: `module "${name}"` };
}

function moduleFor(name) {
  const real = require(`node:${name}`);
  const hasStandIn = Object.hasOwn(MODULES, name);
  // A stand-in does better to lack a setting than to have a refusal for its value.
  const isSetting = key => Object(real[key]) !== real[key];
  const members = Object.keys(real).filter(key => !(hasStandIn && isSetting(key)));
  const refusal = ours("refusal.cjs");
  const standIn = hasStandIn ? MODULES[name] : `${refusal}.emptyModule(${quote(name)})`;
  // The libraries take this one global for granted.
  const needs = name === "util" ? globalFor("Buffer") : "";
  return `${needs}module.exports = ${refusal}.complete(${standIn}, ${quote(name)}, ${quote(members)});`;
}

const refusalOf = what => `throw new Error(${ours("refusal.cjs")}.explain(${quote(what)}));`;
const globalFor = name =>
  `${ours("globals.cjs")}.defineLazily(${quote(name)}, () => ${GLOBALS[name]});`;

module.exports = {
  globalFor,
  globalsAmong,
  isBuiltin,
  isStandIn,
  isSupplied,
  moduleFor,
  refusalOf,
  resolve,
  supplied,
};
