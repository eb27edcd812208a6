// The shell's `performance` has only `now`, which counts from 1970.
(function supplyPerformance() {
  "use strict";
  const sinceEpoch = performance.now.bind(performance);
  // A run that must repeat has no reading of the clock in its heap, unless the script takes one.
  const timeOrigin = globalThis[Symbol.for("specmonkey.repeats")] ? 0 : sinceEpoch();
  const now = () => sinceEpoch() - timeOrigin;
  let entries = [];

  const matches = (entryType, name) => entry =>
    (entryType ?? entry.entryType) === entry.entryType && (name ?? entry.name) === entry.name;
  const clear = entryType => name => {
    entries = entries.filter(entry => !matches(entryType, name)(entry));
  };

  function add(entry) {
    entries.push(entry);
    return entry;
  }

  function timeOf(mark) {
    const time =
      typeof mark === "string" ? entries.findLast(matches("mark", mark))?.startTime : mark;
    if (time === undefined) {
      throw new SyntaxError(`There is no mark named "${mark}"`);
    }
    return time;
  }

  Object.assign(performance, {
    timeOrigin,
    now,
    mark: (name, { startTime = now(), detail = null } = {}) =>
      add({ name, entryType: "mark", startTime, duration: 0, detail }),
    measure(name, from, to) {
      const options = typeof from === "object" ? { ...from } : { start: from, end: to };
      const { start, end, duration, detail = null } = options;
      const last = timeOf(end ?? (duration === undefined ? now() : timeOf(start) + duration));
      const startTime = timeOf(start ?? (duration === undefined ? 0 : last - duration));
      return add({ name, entryType: "measure", startTime, duration: last - startTime, detail });
    },
    getEntries: () => [...entries],
    getEntriesByName: (name, entryType) => entries.filter(matches(entryType, name)),
    getEntriesByType: entryType => entries.filter(matches(entryType)),
    clearMarks: clear("mark"),
    clearMeasures: clear("measure"),
  });
})();
