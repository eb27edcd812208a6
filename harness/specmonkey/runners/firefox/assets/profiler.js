// Part of the probe: runs Firefox's own profiler in this process alone, and says of each sample of
// the main thread where it was. docs/measure/jit-time.md tells why.
"use strict";

var profiler = (() => {
  const BYTES_PER_ENTRY = 8;
  // Without "stackwalk", each stack ends in the address at which the thread was stopped.
  const FEATURES = ["js", "cpu", "nomarkerstacks"];
  // By the profiler's name for the kind of the innermost frame.
  const TIERS = {
    "JIT (baseline-interpreter)": "baseline_interpreter",
    "JIT (baseline)": "baseline",
    "JIT (ion)": "ion",
    "Wasm (baseline)": "wasm",
    "Wasm (ion)": "wasm",
    "Wasm (other)": "wasm",
  };
  const NO_WORK = ["Idle", "Profiler"];
  // The profiler's clock and the page's, at the start.
  let start = null;

  // A frame's kind tells who called, so only the address tells JIT code from the C++ that it calls.
  const placeFinder = ({ libs, meta }, { stackTable, frameTable, stringTable }) => {
    const frameOf = stack => {
      const row = frameTable.data[stackTable.data[stack][stackTable.schema.frame]];
      const { location, category, subcategory } = frameTable.schema;
      const group = meta.categories[row[category]];
      const kind = group?.subcategories[row[subcategory]];
      return { text: stringTable[row[location]], group: group?.name, kind };
    };
    return stack => {
      const caller = stackTable.data[stack][stackTable.schema.prefix];
      // Of a stack that takes over 64 KiB, the profiler keeps only the root.
      if (caller === null) {
        return { is_lost: true };
      }
      const address = Number(frameOf(stack).text);
      if (Number.isNaN(address)) {
        return null;
      }
      const { text, group, kind } = frameOf(caller);
      if (!libs.some(({ start, end }) => start <= address && address < end)) {
        return kind in TIERS ? { tier: TIERS[kind], function: text } : { tier: "other" };
      }
      if (NO_WORK.includes(group)) {
        return null;
      }
      return kind?.startsWith("JIT Compile") ? { tier: "compiling" } : {};
    };
  };

  return {
    start(window, intervalMs, mostBytes) {
      if (!start) {
        const entries = mostBytes / BYTES_PER_ENTRY;
        Services.profiler.StartProfiler(entries, intervalMs, FEATURES, ["GeckoMain"]);
        start = { own: Services.profiler.getElapsedTime(), page: window.performance.now() };
      }
    },

    // Takes no sample before the page's `event`. To start only then would discard its JIT code.
    waitFor(window, event) {
      Services.profiler.PauseSampling();
      window.addEventListener(event, () => Services.profiler.ResumeSampling(), { once: true }, true);
    },

    stop() {
      if (start) {
        start = null;
        Services.profiler.StopProfiler();
      }
    },

    // Times are by the page's clock.
    read() {
      Services.profiler.Pause();
      const profile = Services.profiler.getProfileData();
      // The buffer is a ring, so what is left would be the last part of the work alone.
      if (profile.meta.contentEarliestTime > start.own) {
        throw new Error("its stacks fill the profiler's memory; measure a shorter piece of it");
      }
      const [thread] = profile.threads;
      const placeOf = placeFinder(profile, thread);
      const { schema, data } = thread.samples;
      // Where the thread has not run since the last sample, that one is repeated.
      const taken = data.filter(row => row[schema.threadCPUDelta]);
      const byPlace = Map.groupBy(taken, row => JSON.stringify(placeOf(row[schema.stack])));
      byPlace.delete("null");
      const timeOf = row => row[schema.time] - start.own + start.page;
      const times = [...byPlace].map(([place, rows]) => [JSON.parse(place), rows.map(timeOf)]);
      return { start: start.page, times };
    },
  };
})();
