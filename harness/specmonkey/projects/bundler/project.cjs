// The esbuild plugin that loads a project's files as Node would, and notes which those were.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const esbuild = require("esbuild");
const builtins = require("./builtins.cjs");
const { AS_WRITTEN, OF_NODE, examine, isJavaScript, loaderOf } = require("./examine.cjs");
const wasm = require("./wasm.cjs");

const quote = JSON.stringify;
const COMMONJS = quote(builtins.supplied("commonjs.cjs"));
const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/i;
// Marks a look-up of our own, which must not come back to this plugin.
const PLAIN = { isPlain: true };

class Project {
  // The user's files and packages that it reaches.
  inputs = new Set();
  // Until then the shell's own loader can run it, from the files as they are.
  needsBundle = false;
  #entry;
  #build;
  #found = new Map();

  constructor(entry) {
    this.#entry = entry;
  }

  start() {
    const { file } = this.#entry;
    return `
      import ${quote(builtins.supplied("globals.cjs"))};
      import "specmonkey-main:";
      import ${quote(file)};`;
  }

  attach(build) {
    this.#build = build;
    const generated = (namespace, contents) =>
      build.onLoad({ filter: /^/, namespace }, async loaded => ({
        contents: await contents(loaded.path),
        resolveDir: path.isAbsolute(loaded.path) ? path.dirname(loaded.path) : __dirname,
      }));
    build.onResolve({ filter: /^/ }, request => this.#resolve(request));
    build.onLoad({ filter: /^/, namespace: "file" }, ({ path }) => this.#load(path));
    generated("specmonkey-main", () => `process.argv[1] = ${quote(this.#entry.file)};`);
    generated("specmonkey-builtin", builtins.moduleFor);
    generated("specmonkey-refused", builtins.refusalOf);
    generated("specmonkey-global", builtins.globalFor);
    generated("specmonkey-missing", name => `throw require(${COMMONJS}).missing(${quote(name)});`);
    generated("specmonkey-requires", file => this.#createdRequires(file));
    generated("specmonkey-bytes", wasm.bytesOf);
    generated("specmonkey-instance", wasm.instanceOf);
  }

  async #resolve(request) {
    const { path: name, importer, kind, resolveDir } = request;
    if (request.pluginData?.isPlain) {
      return null;
    }
    if (/^specmonkey-\w+:/.test(name)) {
      const colon = name.indexOf(":");
      return { namespace: name.slice(0, colon), path: name.slice(colon + 1) || "main" };
    }
    const isTheirs = request.namespace === "file" && this.inputs.has(importer);
    if (builtins.isBuiltin(name)) {
      this.needsBundle ||= isTheirs;
      return builtins.resolve(name, kind, isTheirs && !isInPackage(importer));
    }
    if (builtins.isStandIn(importer) && !isPath(name)) {
      return { path: require.resolve(name) };
    }
    const mayBeWasm = name.endsWith(".wasm") || !isPath(name);
    if (
      builtins.isSupplied(importer) ||
      (this.needsBundle && kind === "import-statement" && !mayBeWasm)
    ) {
      return null;
    }
    const found = await this.#find(name, kind, resolveDir);
    this.needsBundle ||= isTheirs && !(isPath(name) && (!found || isSame(found, resolveDir, name)));
    if (!found) {
      // As in Node, these fail only if they run.
      return kind === "import-statement" ? null : { namespace: "specmonkey-missing", path: name };
    }
    if (found.endsWith(".wasm")) {
      this.needsBundle = true;
      this.inputs.add(found);
      const form = wasm.isWantedAsBytes(request) ? "bytes" : "instance";
      return { namespace: `specmonkey-${form}`, path: found };
    }
    // esbuild's own answer carries what the nearest package.json and tsconfig.json say.
    return null;
  }

  // Each look-up reads its folders anew.
  #find(name, kind, resolveDir) {
    const key = quote([name, kind, resolveDir]);
    if (!this.#found.has(key)) {
      const asked = this.#build.resolve(name, { kind, resolveDir, pluginData: PLAIN });
      this.#found.set(
        key,
        asked.then(found => (found.errors.length || found.external ? null : found.path))
      );
    }
    return this.#found.get(key);
  }

  async #load(file) {
    if (builtins.isSupplied(file)) {
      return null;
    }
    this.inputs.add(file);
    if (file.endsWith(".node")) {
      this.needsBundle = true;
      return { contents: builtins.refusalOf(`native addon ${path.basename(file)}`) };
    }
    if (!SCRIPT.test(file) && path.extname(file)) {
      this.needsBundle = true;
      return null;
    }
    const isEntry = file === this.#entry.file;
    let found;
    try {
      found = isEntry ? this.#entry : await examine(file);
    } catch (error) {
      return { errors: error.errors ?? [{ text: error.message }] };
    }
    wasm.namedIn(found).forEach(named => this.inputs.add(named));
    const usesNode = ["meta", ...OF_NODE].some(name => found.names.has(name));
    this.needsBundle ||= !isJavaScript(file) || (found.kind !== "classic" && usesNode);
    // The shell's loader takes `#!` after a byte-order mark for a mistake.
    this.needsBundle ||= found.kind !== "classic" && hasMarkBeforeHashbang(file);
    const needs = builtins.globalsAmong(found.names).map(name => `specmonkey-global:${name}`);
    const contents =
      found.kind !== "module" && isJavaScript(file)
        ? await this.#commonJs(found, needs)
        : await this.#bundled(found, needs, isEntry);
    return { loader: "js", ...contents };
  }

  // The shell evaluates the file's own text, since a bundle would make it strict and rename things.
  async #commonJs({ file, text, imports }, needs) {
    const named = kind =>
      imports.filter(each => [kind, "match"].includes(each.kind)).map(each => each.path);
    const imported = named("dynamic-import");
    const dynamic = imported.map(name => `${quote(name)}: () => import(${quote(name)})`);
    const required = await this.#table(file, named("require-call"), text);
    const isMain = file === this.#entry.file;
    // `$mport` keeps the columns. It has this file's own view of names, which `import` would lack.
    const code = text.replace(/(?<![\w$.])import(?=\(\s*["'`]([^"'`$]+))/g, (word, start) =>
      imported.some(name => name.startsWith(start)) ? "$mport" : word
    );
    const unit = `{ file: ${quote(file)}, text: ${quote(code)}, isMain: ${isMain} }`;
    const run = `require(${COMMONJS}).run(module, ${unit}, ${required}, {${dynamic}});`;
    return { contents: needs.map(name => `require(${quote(name)});`).join("") + run };
  }

  // For each name that the file may require: where that is, and how to load it.
  async #table(file, names, text) {
    const row = async (name, isLoaded) => {
      const found = await this.#find(name, "require-call", path.dirname(file));
      const load = isLoaded ? `() => require(${quote(name)})` : "null";
      return `[${quote(name)}, [${quote(builtins.isBuiltin(name) ? name : found)}, ${load}]]`;
    };
    const located = literalsPassedTo(/\brequire\.resolve/, text).map(name => row(name, false));
    return `[${await Promise.all([...located, ...names.map(name => row(name, true))])}]`;
  }

  // esbuild follows no `require` that a module made for itself.
  async #createdRequires(file) {
    const text = fs.readFileSync(file, "utf8");
    const names = literalsPassedTo(/\b\w*[rR]equire\w*|createRequire\([^()]*\)/, text);
    return `require(${COMMONJS}).declare(${quote(file)}, ${await this.#table(file, names, text)});`;
  }

  async #bundled({ file, text, kind, names }, needs, isEntry) {
    if (text.includes("createRequire")) {
      needs.push(`specmonkey-requires:${file}`);
    }
    const isModule = kind === "module";
    const loads = needs.map(name =>
      isModule ? `import ${quote(name)};` : `require(${quote(name)});`
    );
    const asksWhereItIs = ["meta", "__dirname", "__filename", "module"].some(name =>
      names.has(name)
    );
    if (isModule && !asksWhereItIs) {
      // Imports are hoisted, and at the end they move no line.
      return { contents: `${text}\n${loads.join("")}`, loader: loaderOf(file) };
    }
    const { outputFiles } = await esbuild.build({
      ...AS_WRITTEN,
      entryPoints: [file],
      outfile: `${file}.js`,
      sourcemap: "inline",
      banner: { js: loads.join("") },
      define: placeOf(file, isModule, isEntry),
    });
    return { contents: outputFiles[0].text };
  }
}

// In a bundle every file would otherwise take itself for the bundle.
function placeOf(file, isModule, isEntry) {
  const folder = quote(path.dirname(file));
  // A module has no `module`, yet TypeScript that is compiled to CommonJS compares these two.
  const own = isModule ? "globalThis" : "module";
  return {
    "import.meta.url": quote(pathToFileURL(file)),
    "import.meta.dirname": folder,
    "import.meta.filename": quote(file),
    "import.meta.main": quote(isEntry),
    __dirname: folder,
    __filename: quote(file),
    ...(isJavaScript(file) ? {} : { "require.main": isEntry ? own : "null", module: own }),
  };
}

function literalsPassedTo(callee, text) {
  const call = new RegExp(`(?:${callee.source})\\(\\s*["']([^"'\\n]+)["']\\s*\\)`, "g");
  return Array.from(text.matchAll(call), match => match[1]);
}

const hasMarkBeforeHashbang = file => fs.readFileSync(file, "utf8").startsWith("\ufeff#!");
const isPath = name => /^\.{0,2}\//.test(name) || /^\.\.?$/.test(name);
const isInPackage = file => file.includes("/node_modules/");
const isSame = (found, folder, name) => found === path.resolve(folder, name);

module.exports = { Project };
