// Runs a CommonJS file as Node does: its own text, in a function, under its own name.
"use strict";
const { pathOf } = require("./files.cjs");

const { evaluate } = globalThis;
// By file, then by the name that it requires: where that is, and a function that loads it.
const tables = new Map();
let main;

function missing(name) {
  const error = new Error(
    `Cannot find module '${name}'. Run \`npm install\` if it is a package. ` +
      "A name that is computed must start with ./ or ../ in the call itself"
  );
  return Object.assign(error, { code: "MODULE_NOT_FOUND" });
}

function declare(file, table) {
  tables.set(file, new Map(table));
}

function createRequire(place) {
  const column = index => name => {
    const found = tables.get(pathOf(place))?.get(name)?.[index];
    if (!found) {
      throw missing(name);
    }
    return found;
  };
  return Object.assign(name => column(1)(name)(), { resolve: column(0), main, cache: {} });
}

function run(module, { file, text, isMain }, table, imports) {
  declare(file, table);
  if (isMain) {
    main = module;
  }
  const folder = file.slice(0, file.lastIndexOf("/"));
  const load = createRequire(file);
  // Older packages take a module without a parent for the main one.
  const parent = isMain ? null : (main ?? {});
  Object.assign(module, { id: isMain ? "." : file, filename: file, parent, require: load });
  const importFrom = async name => {
    if (!Object.hasOwn(imports, name)) {
      throw missing(name);
    }
    return imports[name]();
  };
  const head = "(function (exports, require, module, __filename, __dirname, $mport) {";
  const body = evaluate(`${head}${text.replace(/^#!/, "//")}\n})`, { fileName: file });
  body.call(module.exports, module.exports, load, module, file, folder, importFrom);
}

module.exports = { createRequire, declare, missing, run };
