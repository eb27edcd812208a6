// Run by Node: takes a JSON list of entries on standard input, and prints how each is to be run.
// NODE_PATH is the folder in which package.json's dependencies are installed.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const esbuild = require("esbuild");
const { AS_WRITTEN, examine } = require("./examine.cjs");
const { finish } = require("./output.cjs");
const { Project } = require("./project.cjs");

async function prepare({ file, isModule }) {
  const entry = await examine(fs.realpathSync(file), { isEntry: true, isModule });
  if (entry.kind === "classic" && !entry.imports.some(({ kind }) => kind === "dynamic-import")) {
    return { is_module: false, inputs: [entry.file] };
  }
  const project = new Project(entry);
  const folder = path.dirname(entry.file);
  const { outputFiles } = await esbuild.build({
    ...AS_WRITTEN,
    stdin: { contents: project.start(), resolveDir: folder },
    absWorkingDir: folder,
    outfile: path.join(folder, "bundle.mjs"),
    bundle: true,
    format: "esm",
    sourcemap: "external",
    // An `import()` that is left would start from the bundle's folder. This makes it an error.
    supported: { ...AS_WRITTEN.supported, "dynamic-import": false },
    plugins: [{ name: "specmonkey", setup: build => project.attach(build) }],
  });
  const inputs = [...project.inputs].sort();
  if (!project.needsBundle) {
    return { is_module: entry.kind === "module", inputs };
  }
  return { is_module: true, inputs, bundle: finish(outputFiles, folder) };
}

function describe({ errors }, entry) {
  const { text, location } = errors[0];
  const folder = path.dirname(fs.realpathSync(entry.file));
  const file = location && path.relative(folder, path.resolve(folder, location.file));
  const remedy = text.startsWith("Could not resolve")
    ? ". Check the name, and run `npm install` if it is a package"
    : "";
  return `${file ? `${file}:${location.line}: ` : ""}${text}${remedy}`;
}

async function main() {
  const answers = [];
  for (const entry of JSON.parse(fs.readFileSync(0, "utf8"))) {
    try {
      answers.push(await prepare(entry));
    } catch (error) {
      const failure = error.errors ? describe(error, entry) : error.message;
      answers.push({ is_module: true, inputs: [entry.file], failure });
    }
  }
  process.stdout.write(JSON.stringify(answers));
}

main();
