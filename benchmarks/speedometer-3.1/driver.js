// Runs Speedometer 3.1's own page, runner and client in the host page, pausing before each step.
"use strict";

async function runSuite(harness) {
  // The suite reads its settings from the address. Scripts set through innerHTML do not run.
  const settings = { suites: harness.tests.join(), iterationCount: harness.options.iterations };
  history.replaceState(null, "", `?${new URLSearchParams(settings)}`);
  document.documentElement.innerHTML = await (await fetch("index.html")).text();
  const stylesheet = document.querySelector("link[rel=stylesheet]");
  await Promise.all([
    new Promise(resolve => stylesheet.addEventListener("load", resolve)),
    import("./resources/main.mjs"),
  ]);
  // For an unknown name the suite would open a dialog.
  const unknown = harness.tests.find(test => !Suites.some(suite => suite.name === test));
  if (unknown) {
    throw new Error(`Speedometer has no suite ${unknown}`);
  }

  const client = globalThis.benchmarkClient;
  const showProgress = client.willRunTest.bind(client);
  client.willRunTest = async (suite, step) => {
    await harness.pause();
    showProgress(suite, step);
  };
  await new Promise((resolve, reject) => {
    client.didFinishLastIteration = resolve;
    client.handleError = reject;
    client.prepareUI();
    client.start();
  });

  // Between steps the suite sets up and tears down pages, which it does not time.
  for (const { name, startTime, duration } of performance.getEntriesByType("measure")) {
    if (/-a?sync$/.test(name)) {
      harness.timed(startTime, startTime + duration);
    }
  }
  const iterations = client._measuredValuesList;
  reportScores(harness, iterations, client._computeResults(iterations, "score").mean);
}

// The suite's score is the arithmetic mean of the iterations' geometric means. Each test gets its
// geometric mean over the iterations, and one common factor makes those combine to that score.
function reportScores(harness, iterations, suiteScore) {
  const geomean = values =>
    Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
  const factor = suiteScore / geomean(iterations.map(({ score }) => score));
  for (const test of harness.tests) {
    const time = geomean(iterations.map(({ tests }) => tests[test].total)) / factor;
    harness.report(test, { time, score: 1000 / time });
  }
}
