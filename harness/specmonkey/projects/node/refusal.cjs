// Takes the place of what Node has and the shell lacks, and says so when it is used.
"use strict";

const explain = what =>
  `Node's ${what} cannot work in the shell. Take it out of the code to be run, ` +
  "or measure the project as a command: specmonkey measure -- node FILE";

const refuser = name =>
  function () {
    throw new Error(explain(name));
  };

// It may be passed around and extended, as packages do while they load.
function refused(name) {
  const refuse = refuser(name);
  return new Proxy(refuse, {
    get(target, key) {
      if (key === Symbol.toPrimitive) {
        return refuse;
      }
      const isOrdinary = typeof key === "symbol" || key in target || key === "then";
      return isOrdinary ? target[key] : refused(`${name}.${key}`);
    },
  });
}

const emptyModule = name => refuser(`module "${name}"`);

function complete(standIn, name, members) {
  for (const member of members) {
    // Packages look for private and experimental members before they use them.
    if (!(member in standIn) && !member.startsWith("_")) {
      standIn[member] = refused(`${name}.${member}`);
    }
  }
  return standIn;
}

module.exports = { complete, emptyModule, explain, refused };
