// Makes JavaScript modules of .wasm files.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { supplied } = require("./builtins.cjs");

const quote = JSON.stringify;
const read = file => `require(${quote(supplied("files.cjs"))}).readBytes(${quote(file)})`;

// `import bytes from` and `require` give the bytes, as with esbuild's own loader. Named imports
// give the exports of an instance, as in Node.
function isWantedAsBytes({ path: name, importer, kind }) {
  if (kind !== "import-statement") {
    return kind === "require-call";
  }
  const defaults = fs
    .readFileSync(importer, "utf8")
    .matchAll(/\bimport\s+[\w$]+\s+from\s*["'](.+?)["']/g);
  return Array.from(defaults, match => match[1]).includes(name);
}

const bytesOf = file => `module.exports = ${read(file)};`;

function instanceOf(file) {
  const compiled = new WebAssembly.Module(fs.readFileSync(file));
  const needed = [...new Set(WebAssembly.Module.imports(compiled).map(each => each.module))];
  const exported = WebAssembly.Module.exports(compiled).map(each => quote(each.name));
  return [
    ...needed.map((name, i) => `import * as imported${i} from ${quote(name)};`),
    `const imports = {${needed.map((name, i) => `${quote(name)}: imported${i}`)}};`,
    `const { exports } = new WebAssembly.Instance(new WebAssembly.Module(${read(file)}), imports);`,
    ...exported.map(
      (name, i) => `const wasm${i} = exports[${name}]; export { wasm${i} as ${name} };`
    ),
  ].join("\n");
}

// The .wasm files that a script names, and so may read as it runs.
function namedIn({ file, text }) {
  const names = new Set(
    Array.from(text.matchAll(/["'`]([^"'`\n]{1,200}\.wasm)["'`]/g), match => match[1])
  );
  return [...names]
    .map(name => path.join(path.dirname(file), name))
    .filter(named => fs.existsSync(named) && fs.statSync(named).isFile());
}

module.exports = { bytesOf, instanceOf, isWantedAsBytes, namedIn };
