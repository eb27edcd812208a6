"use strict";
const { pathOf } = require("./files.cjs");

// It has large tables, and most uses of this module are of `fileURLToPath` alone.
const standard = () => require("whatwg-url");

module.exports = {
  get URL() {
    return standard().URL;
  },
  get URLSearchParams() {
    return standard().URLSearchParams;
  },
  fileURLToPath: pathOf,
  pathToFileURL(path) {
    const absolute = require("node:path")
      .resolve(path)
      .replace(/[%?#\\]/g, encodeURIComponent);
    return new (standard().URL)(`file://${absolute}${/.\/$/.test(path) ? "/" : ""}`);
  },
};
