// Asks esbuild's parser what one file is, and what it needs.
"use strict";
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const esbuild = require("esbuild");

// The code is to be timed, so only what no engine runs is rewritten, and no "pure" call is dropped.
// Tree shaking stays: it then drops only declarations that do nothing, and without it esbuild
// runs a file's CommonJS imports after its others, whatever their order.
const AS_WRITTEN = {
  target: "esnext",
  supported: { decorators: false },
  ignoreAnnotations: true,
  platform: "node",
  conditions: [],
  write: false,
  logLevel: "silent",
};

const OF_COMMONJS = ["require", "module", "exports", "__dirname", "__filename"];
const OF_NODE = [...OF_COMMONJS, ...require("./node-globals.json")];
const OF_THE_SHELL = ["load", "loadRelativeToScript"];
const FREE = "specmonkey$free$";
const IMPORT_OR_EXPORT = /^(import\s*[\w{*"']|export\s*[\w{*])/m;

const ANY_NAME = new RegExp(`\\b(import\\.meta|${OF_NODE.join("|")})\\b`);

const isJavaScript = file => !/\.([cm]?ts|[jt]sx)$/i.test(file);

// Its kind is "module", "commonjs", or for an entry that the shell can run as a script, "classic".
async function examine(file, { isEntry = false, isModule = false } = {}) {
  const text = new TextDecoder().decode(fs.readFileSync(file));
  const mustBeModule = isModule || /\.m[jt]s$/i.test(file);
  const mayBeClassic = isEntry && !mustBeModule && isJavaScript(file) && !/\.cjs$/i.test(file);
  // This spares most of a package's modules, of which there may be thousands.
  if (!isEntry && !ANY_NAME.test(text) && IMPORT_OR_EXPORT.test(text)) {
    return { file, text, kind: "module", imports: [], names: new Set() };
  }
  let parsed;
  try {
    parsed = await parse(file, text, mustBeModule);
  } catch (error) {
    // The shell has syntax of its own, and otherwise reports the mistake itself.
    if (mayBeClassic && error.errors?.[0].location && !IMPORT_OR_EXPORT.test(text)) {
      return { file, text, kind: "classic", imports: [], names: new Set() };
    }
    throw error;
  }
  const { format, imports } = parsed;
  const code = await withFreeNamesMarked(file, text);
  const marked = code.matchAll(/specmonkey\$free\$(\w+)/g);
  const names = new Set(Array.from(marked, match => match[1]));
  const isClassic = mayBeClassic && !needsNode(code, names, imports, file);
  const kind = format === "esm" ? "module" : isClassic ? "classic" : "commonjs";
  return { file, text, kind, imports, names };
}

// Only a module may await at its top level, and only a script may be sloppy, so it tries both.
async function parse(file, text, mustBeModule) {
  const as = async format => {
    const { metafile } = await esbuild.build({
      ...AS_WRITTEN,
      entryPoints: [file],
      absWorkingDir: path.dirname(file),
      outdir: path.dirname(file),
      outExtension: { ".js": ".examined.js" },
      bundle: true,
      format,
      treeShaking: false,
      metafile: true,
      plugins: [{ name: "alone", setup: build => stopAt(build, file, text) }],
    });
    const found = metafile.inputs[path.basename(file)];
    const matches = Object.keys(metafile.inputs).filter(name => name !== path.basename(file));
    const imports = [...found.imports, ...matches.flatMap(namesFor)];
    return { format: format === "esm" ? format : found.format, imports };
  };
  try {
    return mustBeModule ? await as("esm") : await as("cjs").catch(() => as("esm"));
  } catch (error) {
    for (const { location } of error.errors ?? []) {
      if (location) {
        location.file = path.resolve(path.dirname(file), location.file);
      }
    }
    throw error;
  }
}

// Files that match a computed name such as `./locale/${name}` are loaded without being resolved.
function stopAt(build, file, text) {
  build.onResolve({ filter: /^/ }, ({ kind }) =>
    kind === "entry-point" ? null : { external: true }
  );
  build.onLoad({ filter: /^/ }, loaded =>
    loaded.path === file ? { contents: text, loader: loaderOf(file) } : { contents: "" }
  );
}

// Such a file may be asked for with or without its suffix.
function namesFor(match) {
  if (!/\.(c?js|json)$/.test(match) || match.includes("node_modules/")) {
    return [];
  }
  const name = match.startsWith("../") ? match : `./${match}`;
  return [name, name.replace(/(\/index)?\.\w+$/, "")].map(path => ({ path, kind: "match" }));
}

function loaderOf(file) {
  return isJavaScript(file)
    ? "js"
    : path
        .extname(file)
        .toLowerCase()
        .replace(/^\.[cm]?/, "");
}

// The parser knows the scopes, and leaves alone a name that the file declares.
async function withFreeNamesMarked(file, text) {
  const define = { "import.meta": `${FREE}meta` };
  for (const name of [...OF_NODE, ...OF_THE_SHELL]) {
    define[name] = FREE + name;
    define[`globalThis.${name}`] = `${FREE}${name}$optional`;
  }
  const options = { loader: loaderOf(file), define, logLevel: "silent" };
  const tsconfigRaw = { compilerOptions: { experimentalDecorators: true } };
  return (await esbuild.transform(text, { ...options, tsconfigRaw })).code;
}

// A script that looks for Node before it uses it, or that calls `load`, is meant for the shell too.
function needsNode(code, names, imports, file) {
  const required = imports.filter(({ kind }) => kind === "require-call");
  const requiresAtTop = /^(\w+ [^=\n]+ = |\} = )?specmonkey\$free\$require\("/m.test(code);
  if (required.length && (requiresAtTop || required.some(each => isInstalled(each.path, file)))) {
    return true;
  }
  const looksFirst = /typeof specmonkey\$free\$|specmonkey\$free\$process\$optional/.test(code);
  const uses = list => list.some(name => names.has(name));
  // Without Node, one that works only as the main module would do nothing, and pass.
  const asksIfMain = code.includes(`${FREE}require.main`);
  return uses(OF_NODE) && (asksIfMain || !looksFirst) && !uses(OF_THE_SHELL);
}

function isInstalled(name, importer) {
  try {
    const found = createRequire(importer).resolve(name);
    return path.isAbsolute(found) && !found.startsWith(process.env.NODE_PATH);
  } catch {
    return false;
  }
}

module.exports = { AS_WRITTEN, OF_NODE, examine, isJavaScript, loaderOf };
