// Runs in the shell before a workload: reports the state in force, then gives a suite's driver
// its `harness`. Messages are marked lines on standard output; answers come on standard input.
(function host({ marker, tests, options, driver, foreign, ownClock }) {
  // Suites overwrite globals such as `print` and `read`.
  const { print, readline, load } = globalThis;
  const { stringify } = JSON;
  const wallClock = performance.now.bind(performance);

  // JSON would turn NaN and infinity into null, which passes for "no score".
  const keepNonFinite = (_, value) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  const tell = (kind, fields) => print(marker + stringify({ kind, ...fields }, keepNonFinite));
  const ask = (kind, fields) => (tell(kind, fields), readline());

  const state = {};
  if (typeof getSpectreState === "function") {
    for (const [name, value] of Object.entries(getSpectreState())) {
      state[`spectre.${name}`] = value;
    }
  } else {
    state["spectre.upstream_codegen"] = true;
    for (const [name, value] of Object.entries(getJitCompilerOptions())) {
      if (name.startsWith("spectre.")) {
        state[name.replaceAll("-", "_")] = Boolean(value);
      }
    }
  }
  for (const name of foreign) {
    state[name] = getPrefValue(name);
  }
  ask("state", { state });

  // A user's script is run by the shell itself, and sees nothing of this file.
  if (!driver) {
    return;
  }
  globalThis.harness = {
    venue: "shell",
    tests,
    options,
    load: async path => load(path),
    checkpoint: () => void ask("checkpoint"),
    // The shell has no CPU clock, and its wall clock runs on while it is paused.
    now: ownClock ? wallClock : () => Number(ask("clock")),
    report: (test, sample) => tell("sample", { test, sample }),
  };
  load(driver);
  runSuite(harness).then(
    () => ask("finished"),
    error => ask("threw", { error: String(error) })
  );
})
