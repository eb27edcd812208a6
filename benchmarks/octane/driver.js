// Drives Octane 2: a set amount of work or time in steps, or its own loops for the official score.

const OCTANE_FILES = {
  gbemu: ["gbemu-part1.js", "gbemu-part2.js"],
  zlib: ["zlib.js", "zlib-data.js"],
  typescript: ["typescript.js", "typescript-input.js", "typescript-compiler.js"],
};
const OCTANE_STEPS = 16;
// These reach their full speed early, so a browser gives them a quarter of the time.
const OCTANE_STEADY = ["richards", "deltablue", "crypto", "raytrace", "navier-stokes", "zlib"];

async function runSuite(harness) {
  await harness.load("base.js");
  for (const test of harness.tests) {
    for (const file of OCTANE_FILES[test] ?? [`${test}.js`]) {
      await harness.load(file);
    }
  }
  if (harness.options.official) {
    return runOwnLoops(harness);
  }
  BenchmarkSuite.suites.forEach((suite, index) => {
    BenchmarkSuite.ResetRNG();
    const parts = {};
    const work = workFor(harness, harness.tests[index]);
    for (const benchmark of suite.benchmarks) {
      const passes = benchmark.name === "zlib" ? splitZlibIntoPasses(benchmark) : 1;
      parts[benchmark.name] = passes * timeOneIteration(harness, benchmark, work);
    }
    const time = BenchmarkSuite.GeometricMean(Object.values(parts));
    harness.report(harness.tests[index], {
      time,
      // References are in microseconds, and score 100.
      score: (100 * suite.reference[0]) / (time * 1000),
      parts: suite.benchmarks.length > 1 ? parts : {},
    });
  });
}

// One iteration of zlib is sixty like passes over one buffer, and would take as long as all the
// other tests together. Here each run makes one pass.
function splitZlibIntoPasses(benchmark) {
  const passes = 60;
  const loopCount = `{g=${passes};break}`;
  const evaluate = zlibEval;
  zlibEval = source => {
    if (!source.includes(loopCount)) {
      throw new Error("this is not Octane 2's zlib");
    }
    return evaluate(source.replace(loopCount, "{g=1;break}"));
  };
  Object.assign(benchmark, { deterministicIterations: passes, doWarmup: true });
  return passes;
}

function workFor({ venue, options }, test) {
  if (venue === "shell") {
    return options.work;
  }
  return options.browser_work / (OCTANE_STEADY.includes(test) ? 4 : 1);
}

function timeOneIteration(harness, benchmark, work) {
  const byClock = harness.venue === "firefox" && !benchmark.doDeterministic;
  benchmark.Setup();
  const time = (byClock ? runByClock : runByCount)(harness, benchmark, work);
  // Several benchmarks check their results here.
  benchmark.TearDown();
  return time;
}

function runByCount(harness, benchmark, work) {
  const iterations = Math.ceil(benchmark.deterministicIterations * work);
  const repeat = count => {
    for (let i = 0; i < count; i++) {
      benchmark.run();
    }
  };
  if (benchmark.doWarmup) {
    harness.checkpoint();
    repeat(iterations / 4);
  }
  const step = Math.ceil(iterations / OCTANE_STEPS);
  let elapsed = 0;
  for (let done = 0; done < iterations; done += step) {
    harness.checkpoint();
    const start = harness.now();
    repeat(Math.min(step, iterations - done));
    elapsed += harness.now() - start;
  }
  return elapsed / iterations;
}

// The suite's own rule: a second to warm up, if the benchmark asks for one, and a second to count.
function runByClock(harness, benchmark, work) {
  const milliseconds = 1000 * work;
  const measure = () => {
    let [runs, elapsed] = [0, 0];
    while (elapsed < milliseconds) {
      harness.checkpoint();
      const step = Math.min(milliseconds / OCTANE_STEPS, milliseconds - elapsed);
      const start = harness.now();
      do {
        benchmark.run();
        runs++;
      } while (harness.now() - start < step);
      elapsed += harness.now() - start;
    }
    return elapsed / runs;
  };
  if (benchmark.doWarmup) {
    measure();
  }
  return measure();
}

function runOwnLoops(harness) {
  return new Promise((resolve, reject) => {
    let index = -1;
    let failed = false;
    BenchmarkSuite.RunSuites({
      NotifyStart: () => index++,
      NotifyResult(name) {
        const suite = BenchmarkSuite.suites[index];
        const isLatency = name !== suite.name;
        const score = BenchmarkSuite.scores.at(-1);
        if (!failed) {
          harness.report(harness.tests[index] + (isLatency ? "/latency" : ""), {
            time: suite.reference[Number(isLatency)] / score / 1000,
            score: 100 * score,
          });
        }
      },
      NotifyError(name, error) {
        failed = true;
        reject(error);
      },
      NotifyScore: resolve,
    });
  });
}
