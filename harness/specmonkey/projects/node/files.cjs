// The shell's functions for files, with the names and errors that Node has.
"use strict";

const { readFile, listDir, writeTypedArrayToFile } = os.file;

function pathOf(place) {
  const name = String(place);
  return name.startsWith("file:") ? decodeURIComponent(name.replace(/^file:(\/\/)?/, "")) : name;
}

const CODES = { "No such file": "ENOENT", "Permission denied": "EACCES", directory: "EISDIR" };

const withCodes = call => (place, bytes) => {
  const path = pathOf(place);
  try {
    return call(path, bytes);
  } catch (error) {
    const cause = Object.keys(CODES).find(words => error.message.replace(path, "").includes(words));
    throw Object.assign(error, { code: CODES[cause] ?? "EIO", path });
  }
};

module.exports = {
  pathOf,
  readBytes: withCodes(path => readFile(path, "binary")),
  writeBytes: withCodes(writeTypedArrayToFile),
  namesIn: withCodes(path =>
    listDir(path)
      .filter(name => name !== "." && name !== "..")
      .sort()
  ),
};
