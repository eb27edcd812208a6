// Runs in the shell before a script: prints the state in force, then drives a suite's test if
// there is one. It has no loop, so that it brings no JIT code of its own into the log.
(function host({ marker, suite, steadyClock }) {
  // Suites overwrite globals such as `print`.
  const { print, load } = globalThis;
  const { stringify } = JSON;
  const tell = message => print(marker + stringify(message));

  tell(getSpectreState());
  if (!suite) {
    return;
  }
  let ticks = 0;
  globalThis.harness = {
    venue: "shell",
    tests: suite.tests,
    options: suite.options,
    load: async path => load(path),
    checkpoint() {},
    now: steadyClock ? () => ++ticks : performance.now.bind(performance),
    report() {},
  };
  load(suite.driver);
  runSuite(harness).then(
    () => tell({ failure: null }),
    error => tell({ failure: `threw ${error}` })
  );
})
