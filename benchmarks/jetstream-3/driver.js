// Drives JetStream 3 through its own driver, which also scores each test. Unless the run is
// official, each test has fewer iterations, a checkpoint before each, and the harness's clock.

async function runSuite(harness) {
  const inBrowser = harness.venue === "firefox";
  await (inBrowser ? showSuitePage() : setUpShell(harness));
  await harness.load("utils/params.js");
  await harness.load("JetStreamDriver.js");
  if (!harness.options.official) {
    // The suite rounds times up to 1 ms, which would hide a cost in shorter ones.
    globalThis.toScore = time => 5000 / time;
  }

  const chosen = [];
  for (const test of harness.tests) {
    const benchmark = findBenchmarkByName(test);
    await requireFiles(filesOf(benchmark), inBrowser);
    // Sunspider is a group of twelve, with one score.
    for (const member of harness.options.official ? [] : (benchmark.benchmarks ?? [benchmark])) {
      shorten(member, harness.options.work);
      takeTurns(member, inBrowser ? "top.harness" : "harness");
    }
    const showResult = benchmark.updateUIAfterRun;
    benchmark.updateUIAfterRun = () => {
      showResult.call(benchmark);
      harness.report(test, sampleOf(benchmark));
    };
    chosen.push(benchmark);
  }
  if (!inBrowser && !chosen.flatMap(filesOf).some(isCompressed)) {
    // Its wasm would be compiled, counted and checked with every test.
    zlib.initialize = () => {};
  }
  globalThis.JetStream = new Driver(chosen);
  await JetStream.initialize();
  await JetStream.start();
}

async function showSuitePage() {
  Object.assign(globalThis, {
    isInBrowser: true,
    isD8: false,
    isSpiderMonkey: false,
    allIsGood: true,
  });
  const text = await (await fetch("index.html")).text();
  const page = new DOMParser().parseFromString(text, "text/html");
  document.head.append(...page.querySelectorAll("link"));
  document.body.append(...page.body.querySelectorAll(":scope > :not(script)"));
}

async function setUpShell(harness) {
  await harness.load("utils/shell-config.js");
  const plainGlobal = newGlobal;
  globalThis.newGlobal = () => {
    const global = plainGlobal();
    const { evaluate } = global;
    // The suite runs its files as nameless text, in which `count` and `verify` could place nothing.
    const withName = text => {
      const [fileName] = shellFileLoader.requests.entries().find(([, held]) => held === text) ?? [];
      return evaluate(text, { fileName: fileName ?? "JetStreamDriver.js > evaluate" });
    };
    return Object.assign(global, { harness, evaluate: withName });
  };
}

function filesOf(benchmark) {
  return [...benchmark.files, ...benchmark.preloadEntries.map(([, file]) => file)];
}

// In a browser, the suite's own loader says only "Fetch failed".
async function requireFiles(files, inBrowser) {
  for (const file of files) {
    try {
      if (!inBrowser) {
        read(file, "binary");
      } else if (!(await fetch(file, { method: "HEAD" })).ok) {
        throw file;
      }
    } catch {
      throw new Error(`this copy of the suite has no ${file}`);
    }
  }
}

function shorten(benchmark, work) {
  if (benchmark instanceof WSLBenchmark) {
    // It has no iterations, and runs 285 programs once each: half as long as all the rest.
    const stride = Math.round(1 / work);
    const thin = `Object.keys(tests).forEach((name, i) => i % ${stride} && delete tests[name]);`;
    setRunnerCode(benchmark, thin + benchmark.runnerCode);
    return;
  }
  // Scoring needs a first iteration, and a later one for the worst and the average.
  const wanted = Math.max(2, Math.ceil(benchmark.iterations * work));
  benchmark.iterations = Math.min(benchmark.iterations, wanted);
  benchmark.worstCaseCount &&= Math.min(benchmark.worstCaseCount, benchmark.iterations - 1);
}

// The suite times code that it generates as text, so that is where its clock is replaced.
function takeTurns(benchmark, harness) {
  const value = benchmark.runnerCode
    .replaceAll("const start = performance.now()", `${harness}.checkpoint(); $&`)
    .replaceAll("Math.max(1, end - start)", "end - start")
    .replaceAll("performance.now()", `${harness}.now()`);
  // Under the wall clock, a test's time would include the other arms' turns.
  if (!value.includes(`${harness}.checkpoint()`)) {
    throw new Error("this is not JetStream 3.0: its clock cannot be replaced");
  }
  setRunnerCode(benchmark, value);
}

function setRunnerCode(benchmark, value) {
  Object.defineProperty(benchmark, "runnerCode", { value, configurable: true });
}

// From the scores, since a group's times are sums whereas its scores are geometric means.
function sampleOf(benchmark) {
  const parts = Object.entries(benchmark.subScores());
  return {
    time: toTimeValue(benchmark.score),
    score: benchmark.score,
    parts: Object.fromEntries(parts.map(([name, score]) => [name, toTimeValue(score)])),
  };
}
