// A suite in which each test shows one behaviour of the host page. A test passes by returning.
"use strict";

const LONGER_THAN_A_TURN = 400;
const never = () => new Promise(() => {});
const expect = (found, wanted) => {
  if (found !== wanted) {
    throw new Error(`found ${found}, wanted ${wanted}`);
  }
};
const inFrame = html =>
  new Promise(resolve => {
    const frame = Object.assign(document.createElement("iframe"), { srcdoc: html });
    frame.onload = () => resolve();
    document.body.append(frame);
  });

const TESTS = {
  plain() {},
  async steps(harness) {
    harness.checkpoint();
    await harness.pause();
    await new Promise(resolve => setTimeout(resolve, LONGER_THAN_A_TURN));
    await inFrame("<script>top.harness.checkpoint()</script>");
  },
  shortSteps(harness) {
    for (let step = 0; step < 1000; step++) {
      harness.checkpoint();
    }
  },
  async loads(harness) {
    await harness.load("déjà #1.js");
    expect(loaded, "é");
    expect(harness.venue, "firefox");
    expect(harness.options.text, "</script>");
  },
  hoards() {
    globalThis.hoard = new Uint8Array(400 * 2 ** 20).fill(1);
  },
  spinsWhileWaiting(harness) {
    new Worker(URL.createObjectURL(new Blob(["for (;;);"])));
    harness.checkpoint();
  },
  async untouched() {
    expect(crossOriginIsolated, true);
    expect(innerWidth >= 850 && innerHeight >= 650, true);
    expect(document.visibilityState, "visible");
    const frame = document.body.appendChild(document.createElement("iframe"));
    await new Promise(resolve => {
      frame.onload = resolve;
      frame.src = "spy.html";
    });
    await new Promise(resolve => setTimeout(resolve, 300));
    expect(frame.contentWindow.calls.join(), "");
    expect(frame.contentWindow.Object.keys(frame.contentWindow).filter(isForeign).join(), "");
    // Only a debugger, or WebDriver's script evaluation, turns async stacks on.
    const stack = await new Promise(resolve => setTimeout(() => resolve(new Error().stack)));
    expect(stack.includes("setTimeout handler*"), false);
  },
  async callsOut(harness) {
    await fetch(harness.options.elsewhere, { mode: "no-cors" }).catch(() => {});
  },
  async harmlessError() {
    await inFrame("<script>throw new Error('harmless')</script>");
  },
  throws() {
    throw new RangeError("on purpose");
  },
  stalls() {
    setTimeout(() => {
      throw new Error("in a timer");
    });
    return never();
  },
  loadsMissing: harness => harness.load("missing.js"),
  loadsThrowing: harness => harness.load("throws.js"),
  loadsMalformed: harness => harness.load("malformed.js"),
  nanScore: () => ({ time: 1, score: NaN }),
  infinitePart: () => ({ time: 1, parts: { worst: Infinity } }),
  zero: () => ({ time: 0 }),
  silent: () => null,
  hangs() {
    for (;;);
  },
};

const isForeign = name => /^_|playwright/i.test(name);

async function runSuite(harness) {
  for (const test of harness.tests) {
    const sample = await TESTS[test](harness);
    if (sample !== null) {
      harness.report(test, sample ?? { time: 2, score: 3, parts: { first: 4 } });
    }
  }
}
