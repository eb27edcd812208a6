// Drives JetStream 2 through its own driver, which also scores each test. Unless the run is
// official, each test has fewer iterations, a checkpoint before each, and the harness's clock.

async function runSuite(harness) {
  const inBrowser = harness.venue === "firefox";
  Object.assign(globalThis, { isInBrowser: inBrowser, isD8: false, testList: [] });
  await (inBrowser ? showSuitePage() : exposeHarnessToNewGlobals(harness));
  await harness.load("JetStreamDriver.js");
  // It would hide the error behind one of its own in the shell.
  JetStream.reportError = () => {};
  if (!harness.options.official) {
    // The suite rounds times up to its clock's 1 ms, which would hide a cost in shorter ones.
    globalThis.toScore = time => 5000 / time;
  }

  for (const test of harness.tests) {
    JetStream.benchmarks = [];
    addTestByName(test);
    const [benchmark] = JetStream.benchmarks;
    if (!harness.options.official) {
      // In a browser, UniPoker checks totals that hold only after all its iterations.
      shorten(benchmark, inBrowser && test === "UniPoker" ? 1 : harness.options.work);
      takeTurns(benchmark, inBrowser ? "top.harness" : "harness");
    }
    if (inBrowser) {
      await requireFiles(benchmark.plan.files);
    }
    await JetStream.initialize();
    await JetStream.start();
    const parts = Object.entries(benchmark.subTimes());
    harness.report(test, {
      time: toTimeValue(benchmark.score),
      score: benchmark.score,
      parts: Object.fromEntries(parts.map(([name, score]) => [name, toTimeValue(score)])),
    });
  }
}

async function showSuitePage() {
  const text = await (await fetch("index.html")).text();
  const page = new DOMParser().parseFromString(text, "text/html");
  document.head.append(...page.querySelectorAll("link"));
  document.body.append(...page.body.children);
  globalThis.allIsGood = true;
}

function exposeHarnessToNewGlobals(harness) {
  const plainGlobal = newGlobal;
  Object.assign(globalThis, {
    isSpiderMonkey: true,
    readFile: read,
    newGlobal: () => Object.assign(plainGlobal(), { harness }),
  });
}

// The suite's own loader says only "Fetch failed".
async function requireFiles(files) {
  for (const file of files) {
    if (!(await fetch(file)).ok) {
      throw new Error(`this copy of the suite has no ${file}`);
    }
  }
}

function shorten(benchmark, work) {
  // Scoring needs a first iteration, and then the worst few.
  const fewest = (benchmark.worstCaseCount ?? 0) + 1;
  benchmark.iterations = Math.max(fewest, Math.ceil(benchmark.iterations * work));
}

// The suite times code that it generates as text, so that is where its clock is replaced.
function takeTurns(benchmark, harness) {
  for (const property of ["prerunCode", "runnerCode"]) {
    const value = benchmark[property]
      ?.replaceAll("let start = Date.now()", `${harness}.checkpoint(); $&`)
      .replaceAll("Math.max(1, end - start)", "end - start")
      .replaceAll("Date.now.bind(Date)", `() => ${harness}.now()`)
      .replaceAll("Date.now()", `${harness}.now()`);
    Object.defineProperty(benchmark, property, { value });
  }
  // Under the wall clock, a test's time would include the other arms' turns.
  if (!`${benchmark.prerunCode}${benchmark.runnerCode}`.includes(`${harness}.now()`)) {
    throw new Error("this is not JetStream 2.2: its clock cannot be replaced");
  }
}
