// Packages take this for Node's, and so load their files with `fs`.
"use strict";
const { refused } = require("./refusal.cjs");

const { putstr, printErr, scriptArgs } = globalThis;
const { getenv, getpid } = os;
const now = performance.now;
const whenIdle = setTimeout[Symbol.for("specmonkey.whenIdle")];
const exitListeners = [];
let exitCode;

function exit(code = exitCode) {
  exitCode = code;
  for (const listener of exitListeners.splice(0)) {
    listener(Number(exitCode ?? 0));
  }
  globalThis.quit(Number(exitCode ?? 0));
}

let willExit = false;
function exitWhenIdle() {
  if (!willExit) {
    willExit = true;
    // With status 0 the shell ends by itself, and so reports what was left unfinished.
    whenIdle(() => {
      exitListeners.splice(0).forEach(listener => listener(Number(exitCode ?? 0)));
      if (Number(exitCode)) {
        exit();
      }
    });
  }
}

function on(event, listener) {
  if (event === "exit") {
    exitListeners.push(listener);
    exitWhenIdle();
  } else if (event === "beforeExit") {
    whenIdle(() => listener(Number(exitCode ?? 0)));
  }
  return process;
}

function hrtime([seconds, nanoseconds] = [0, 0]) {
  const total = Math.round(now() * 1e6) - seconds * 1e9 - nanoseconds;
  return [Math.floor(total / 1e9), total % 1e9];
}
hrtime.bigint = () => BigInt(Math.round(now() * 1e6));

const stream = (fd, put) => ({
  fd,
  isTTY: false,
  on() {
    return this;
  },
  write(chunk, ...rest) {
    put(typeof chunk === "string" ? chunk : new TextDecoder().decode(chunk));
    if (typeof rest.at(-1) === "function") {
      queueMicrotask(rest.at(-1));
    }
    return true;
  },
});

const process = {
  [Symbol.toStringTag]: "process",
  arch: "x64",
  platform: "linux",
  version: "v22.0.0",
  versions: { node: "22.0.0" },
  release: { name: "node" },
  pid: getpid(),
  argv: ["js", "", ...scriptArgs],
  execArgv: [],
  // The shell can look a variable up, but cannot list them.
  env: new Proxy(
    {},
    {
      get: (set, name) => set[name] ?? (typeof name === "string" ? getenv(name) : undefined),
      has: (set, name) => name in set || getenv(String(name)) !== undefined,
    }
  ),
  cwd: () => getenv("PWD"),
  stdin: refused("process.stdin"),
  stdout: stream(1, putstr),
  stderr: stream(2, text => printErr(text.replace(/\n$/, ""))),
  exit,
  get exitCode() {
    return exitCode;
  },
  set exitCode(code) {
    exitCode = code;
    exitWhenIdle();
  },
  on,
  once: on,
  off: () => process,
  removeListener: () => process,
  emitWarning: warning => printErr(`Warning: ${warning}`),
  nextTick: (callback, ...values) => queueMicrotask(() => callback(...values)),
  hrtime,
  uptime: () => now() / 1000,
  memoryUsage() {
    const { gcBytes, mallocBytes } = performance.mozMemory.gc;
    const rss = gcBytes + (mallocBytes ?? 0);
    return { rss, heapTotal: gcBytes, heapUsed: gcBytes, external: 0, arrayBuffers: 0 };
  },
};

module.exports = process;
