// Part of the probe: runs Firefox's own profiler in this process alone, and says of each sample of
// the main thread whether it met JIT code, and whose.
"use strict";

var sampler = {
  // Eight bytes each, and taken only as they are needed.
  ENTRIES: 2 ** 27,
  TIERS: {
    "JIT (baseline-interpreter)": "baseline_interpreter",
    "JIT (baseline)": "baseline",
    "JIT (ion)": "ion",
    "Wasm (baseline)": "wasm",
    "Wasm (ion)": "wasm",
    "Wasm (other)": "wasm",
  },
  // When the sampled page's clock stood at zero, by the profiler's. Null while nothing is sampled.
  origin: null,

  start(window, interval, features) {
    Services.profiler.StartProfiler(this.ENTRIES, interval, features, ["GeckoMain"]);
    this.origin = Services.profiler.getElapsedTime() - window.performance.now();
  },

  stop() {
    Services.profiler.Pause();
    const t0 = ChromeUtils.now();
    const profile = Services.profiler.getProfileData();
    Services.profiler.StopProfiler();
    const [thread] = profile.threads;
    const placeOf = this.placeFinder(profile, thread);
    const { schema, data } = thread.samples;
    const samples = data.map(row => [row[schema.time] - this.origin, row[schema.threadCPUDelta], ...placeOf(row[schema.stack])]);
    this.origin = null;
    return { samples, took: ChromeUtils.now() - t0, markers: thread.markers.data.length, libs: profile.libs.map(l => l.name) };
  },

  placeFinder({ libs, meta }, { stackTable, frameTable, stringTable }) {
    const frameOf = stack => {
      const row = frameTable.data[stackTable.data[stack][stackTable.schema.frame]];
      const { location, category, subcategory, implementation } = frameTable.schema;
      const kind = meta.categories[row[category]];
      return { text: stringTable[row[location]], kind: kind?.name, sub: kind?.subcategories[row[subcategory]], impl: stringTable[row[implementation]] };
    };
    return stack => {
      const leaf = frameOf(stack).text;
      const address = Number(leaf);
      const lib = libs.find(({ start, end }) => start <= address && address < end);
      const up = stackTable.data[stack][stackTable.schema.prefix];
      return [Number.isNaN(address) ? "?" + leaf : lib?.name ?? "JIT", up === null ? null : frameOf(up)];
    };
  },
};
