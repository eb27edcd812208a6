// The host page's side of the driver API (docs/measure/in-firefox.md): defines `harness`, and
// runs the suite.
"use strict";

{
  const settings = JSON.parse(document.getElementById("settings").textContent);
  // Suites replace globals and rewrite the address, so what is needed later is kept now.
  const { XMLHttpRequest, performance, fetch, requestAnimationFrame, dispatchEvent } = globalThis;
  const { stringify } = JSON;
  const page = location.pathname;
  const ownFile = document.currentScript.src;

  // JSON would turn NaN and infinity into null, which passes for "no score".
  const keepNonFinite = (_, value) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  const encode = (kind, body) => stringify({ kind, page, body }, keepNonFinite);

  const send = (kind, body) => {
    const request = new XMLHttpRequest();
    request.open("POST", settings.mailbox, false);
    request.send(encode(kind, body));
  };

  // The browser's other processes are still busy with the reply when it arrives, often on the same
  // CPU. Timed, that work would dilute every cost.
  const SPIN_MILLISECONDS = 5;
  const outlastReply = () => {
    const end = performance.now() + SPIN_MILLISECONDS;
    while (performance.now() < end) {
    }
  };

  // Each turn costs all arms the same time, which dilutes their differences: the caches are cold,
  // and the engine, taking the wait for time without garbage, shrinks its nursery. So checkpoints
  // are passed until the turn is long. Its length varies, or steps just under it would get half as
  // many turns as those of a slightly slower arm.
  const MEAN_TURN_MILLISECONDS = 200;
  const GOLDEN_RATIO = 1.618034;
  let turns = 0;
  let turnEnd = 0;
  const turnLength = () => MEAN_TURN_MILLISECONDS * (0.5 + ((++turns * GOLDEN_RATIO) % 1));

  // 20 microseconds, unless a pref coarsens the clock. A step may span several ticks.
  const measureTick = () => {
    const steps = [];
    for (let last = performance.now(); steps.length < 3; ) {
      const now = performance.now();
      if (now > last) {
        steps.push(now - last);
        last = now;
      }
    }
    return Math.min(...steps);
  };
  const tick = measureTick();

  // When each step began and ended. A step lasts from one checkpoint to the next, or to a report.
  const edges = [];
  const firstStep = new Event("specmonkey-first-step");
  const beginStep = () => {
    if (!edges.length) {
      dispatchEvent(firstStep);
    }
    edges.push(performance.now());
  };
  const endStep = () => edges.length % 2 && edges.push(performance.now());
  // The same, from a driver that knows them better.
  const timedEdges = [];

  // A stock Firefox lays out an arm's code alike in every round, and a lucky alignment would pass
  // for part of its cost. A regular expression's code shares the pools, so it moves all that
  // follows, by up to about a page. A long input has it compiled at once.
  const LONGEST_FILLER = 256;
  if (settings.gap) {
    const filler = "[a-f]x".repeat(Math.ceil(settings.gap * LONGEST_FILLER));
    new RegExp(filler).test(" ".repeat(2000));
  }

  const load = path =>
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      const onError = event => {
        if (document.currentScript === script || event.filename === script.src) {
          reject(event.error ?? new Error(event.message));
        }
      };
      addEventListener("error", onError);
      script.onload = script.onerror = ({ type }) => {
        removeEventListener("error", onError);
        if (type === "load") {
          resolve();
        } else {
          reject(new Error(`could not load ${path}`));
        }
      };
      script.src = path.split("/").map(encodeURIComponent).join("/");
      document.head.append(script);
    });

  globalThis.harness = {
    venue: "firefox",
    tests: settings.tests,
    options: settings.options,
    load,
    now: () => performance.now(),
    timed: (start, end) => timedEdges.push(start, end),

    report(test, sample) {
      endStep();
      send("sample", { test, sample: tick > 1 ? { tick, ...sample } : sample });
    },

    checkpoint() {
      endStep();
      if (settings.interleaved && performance.now() >= turnEnd) {
        send("checkpoint");
        outlastReply();
        turnEnd = performance.now() + turnLength();
      }
      beginStep();
    },

    // A checkpoint that leaves the event loop running, and ends in an animation frame.
    async pause() {
      endStep();
      if (settings.interleaved) {
        await fetch(settings.mailbox, { method: "POST", body: encode("checkpoint") });
        await new Promise(resolve => requestAnimationFrame(resolve));
      }
      beginStep();
    },
  };

  const describe = thrown => {
    const { fileName, lineNumber } = Object(thrown);
    const file = String(fileName)
      .replace(location.origin + settings.driver, "driver.js")
      .replace(`${location.origin}/`, "");
    const isPlaced = fileName && fileName !== ownFile;
    return `${String(thrown)}${isPlaced ? ` (${file}:${lineNumber})` : ""}`;
  };

  const run = async harness => {
    try {
      await load(settings.driver);
      await runSuite(harness);
      const counted = timedEdges.length ? timedEdges : edges;
      send("finished", {
        // Sampling began with the first step.
        edges: counted.every(edge => edge >= edges[0]) ? counted : [],
        worked: edges.reduce((sum, edge, at) => (at % 2 ? sum + edge - edges[at - 1] : sum), 0),
      });
    } catch (error) {
      send("failed", describe(error));
    }
  };
  // From the probe, once the page has loaded.
  addEventListener("specmonkey-start", () => run(globalThis.harness), { once: true });
}
