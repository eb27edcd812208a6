// Run by Node: takes a JSON list of entries on standard input, and prints how each is to be run.
// NODE_PATH is the folder in which package.json's dependencies are installed.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const esbuild = require("esbuild");
const { TraceMap, decodedMappings } = require("@jridgewell/trace-mapping");
const { AS_WRITTEN, examine } = require("./examine.cjs");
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
    // An `import()` that is left would be resolved from the bundle's folder. This makes it an error.
    supported: { ...AS_WRITTEN.supported, "dynamic-import": false },
    plugins: [{ name: "specmonkey", setup: build => project.attach(build) }],
  });
  const inputs = [...project.inputs].sort();
  if (!project.needsBundle) {
    return { is_module: entry.kind === "module", inputs };
  }
  const output = suffix => outputFiles.find(each => each.path.endsWith(suffix)).text;
  const bundle = { code: output(".mjs"), source_map: linesOf(output(".mjs.map"), folder) };
  return { is_module: true, inputs, bundle };
}

// A source map with no more than it takes to find an original line.
function linesOf(json, folder) {
  const map = new TraceMap(json);
  const sources = map.sources.map((source, index) => {
    if (source === "<stdin>" || source.startsWith("specmonkey")) {
      return { file: "specmonkey:bundle", text: null };
    }
    // A package's own map often names sources that it does not ship.
    const file = path.resolve(folder, decodeURIComponent(source.replace(/%(?![\dA-F]{2})/g, "%25")));
    return { file, text: fs.existsSync(file) ? null : (map.sourcesContent[index] ?? null) };
  });
  const lines = decodedMappings(map).map(segments =>
    segments
      .filter(segment => segment.length > 1)
      .map(([column, source, line]) => [column + 1, source, line + 1])
      .filter(([, source, line], i, all) => !i || source !== all[i - 1][1] || line !== all[i - 1][2])
  );
  return { sources, lines };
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
