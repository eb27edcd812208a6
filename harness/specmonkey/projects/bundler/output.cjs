// Finishes what esbuild made.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const querystring = require("node:querystring");
const { TraceMap, decodedMappings, originalPositionFor } = require("@jridgewell/trace-mapping");

const CLASS_HEAD = /^(\s*(?:var )?)([\w$]+) = class(?: (_[\w$]+))?(?: extends [\w$.]+)? \{$/;

// esbuild makes `Shape2` of a second `Shape`, and `_Shape` of one that names itself. Its own remedy
// would add a call wherever a function is made, in hot code too.
function withClassNames(code, map) {
  const mend = (text, index) => {
    const [, indent, outer, inner] = CLASS_HEAD.exec(text) ?? [];
    if (!outer) {
      return text;
    }
    const { name } = originalPositionFor(map, { line: index + 1, column: indent.length });
    const written = name && outer.startsWith(name) ? name : outer;
    const isRenamed = inner ? inner.startsWith(`_${written}`) : written !== outer;
    const rename = `Object.defineProperty(this, "name", { value: "${written}" })`;
    return isRenamed
      ? `${text} static { if (this.name === "${inner ?? outer}") ${rename}; }`
      : text;
  };
  return code.split("\n").map(mend).join("\n");
}

// A source map with no more than it takes to find an original line.
function linesOf(map, folder) {
  const sources = map.sources.map((source, index) => {
    if (source === "<stdin>" || /^specmonkey-\w+:/.test(source)) {
      return { file: "specmonkey:bundle", text: null };
    }
    // A package's own map often names sources that it does not ship.
    const file = path.resolve(folder, querystring.unescape(source));
    return { file, text: fs.existsSync(file) ? null : (map.sourcesContent[index] ?? null) };
  });
  const startsLine = ([, source, line], i, all) =>
    !i || source !== all[i - 1][1] || line !== all[i - 1][2];
  const lines = decodedMappings(map).map(segments =>
    segments
      .filter(segment => segment.length > 1)
      .map(([column, source, line]) => [column + 1, source, line + 1])
      .filter(startsLine)
  );
  return { sources, lines };
}

function finish(outputFiles, folder) {
  const output = suffix => outputFiles.find(each => each.path.endsWith(suffix)).text;
  const map = new TraceMap(output(".mjs.map"));
  return { code: withClassNames(output(".mjs"), map), source_map: linesOf(map, folder) };
}

module.exports = { finish };
