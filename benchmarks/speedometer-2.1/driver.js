// Runs Speedometer 2.1's own page, runner and client in the host page, pausing before each step.
"use strict";

async function runSuite(harness) {
  // Scripts set through innerHTML do not run. statistics.js, which lies outside the suite's
  // folder, is optional and only gives the interval that the suite's page shows.
  document.documentElement.innerHTML = await (await fetch("index.html")).text();
  const stylesheet = document.querySelector("link[rel=stylesheet]");
  await new Promise(resolve => stylesheet.addEventListener("load", resolve));
  for (const script of ["main.js", "benchmark-runner.js", "tests.js"]) {
    await harness.load(`resources/${script}`);
  }
  const unknown = harness.tests.find(test => !Suites.some(suite => suite.name === test));
  if (unknown) {
    throw new Error(`Speedometer has no suite ${unknown}`);
  }
  for (const suite of Suites) {
    suite.disabled = !harness.tests.includes(suite.name);
  }

  // The client's hooks cannot wait. The suite starts a step from an animation frame, as pause does.
  const runStep = BenchmarkRunner.prototype._runTestAndRecordResults;
  if (!harness.options.official) {
    BenchmarkRunner.prototype._runTestAndRecordResults = function (state) {
      const done = new SimplePromise();
      harness.pause().then(() => runStep.call(this, state).then(next => done.resolve(next)));
      return done;
    };
  }

  const client = globalThis.benchmarkClient;
  client.iterationCount = harness.options.iterations;
  await new Promise(resolve => {
    client.didFinishLastIteration = resolve;
    client.prepareUI();
    startTest();
  });

  // Between steps the suite sets up and tears down pages, which it does not time.
  const marks = performance.getEntriesByType("mark");
  const [starts, ends] = ["-start", "-async-end"].map(suffix =>
    marks.filter(({ name }) => name.endsWith(suffix))
  );
  starts.forEach(({ startTime }, step) => harness.timed(startTime, ends[step].startTime));
  const iterations = client._measuredValuesList;
  reportScores(harness, iterations, client._computeResults(iterations, "runs/min").mean);
}

// The suite's score is the arithmetic mean of the iterations' geometric means. Each test gets its
// geometric mean over the iterations, and one common factor makes those combine to that score.
function reportScores(harness, iterations, suiteScore) {
  const MS_PER_MINUTE = 60_000;
  const CORRECTION_FACTOR = 3;
  const geomean = values =>
    Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
  const factor = suiteScore / geomean(iterations.map(({ score }) => score));
  for (const test of harness.tests) {
    const time = geomean(iterations.map(({ tests }) => tests[test].total)) / factor;
    harness.report(test, { time, score: MS_PER_MINUTE / time / CORRECTION_FACTOR });
  }
}
