// One small hot loop for each construct that a mitigation touches, to find the worst slowdown.
// The other files add them to CONSTRUCTS, each with these fields:
//
//   loop(input)  One pass, as a rule over LENGTH items. It may be async.
//   wasm         In place of `loop`: what wasm.js builds one from.
//   input()      Makes its argument, once. By default that is LENGTH.
//   expected     What each pass returns. By default SUM.
//   passes       How many make a step, which takes 2 to 3 ms with no mitigation.
//   tier         Where the loop stays: "baseline", or by default "ion", as wasm's is called too.

const SUBJECTS = ["arrays", "objects", "calls", "values", "strings", "baseline", "wasm", "wasm-gc"];
const CONSTRUCTS = {};

const LENGTH = 1000;
const SUM = (LENGTH * (LENGTH - 1)) / 2;
// Enough for Ion to compile what a pass calls once for each item, and again after a bailout.
const LEAST_WARM_UP_PASSES = 8;
const NURSERY_BYTES = 1 << 20;

function list(make = i => i, length = LENGTH) {
  const items = [];
  for (let i = 0; i < length; i++) {
    items.push(make(i));
  }
  return items;
}

// From any index, this visits each of the others before it returns.
const successor = i => (21 * i + 7) % LENGTH;

async function repeat({ loop, input, expected }, passes) {
  // Ion compiles no function that has a `with`, so it cannot share work between passes.
  with ({}) {
  }
  for (let pass = 0; pass < passes; pass++) {
    const returned = loop(input);
    const result = typeof returned === "object" ? await returned : returned;
    if (result !== expected) {
      throw new Error(`the loop gave ${result}, not ${expected}`);
    }
  }
}

async function warmedUp(test) {
  const { wasm, loop = wasmLoop(wasm), input, expected = SUM, passes } = CONSTRUCTS[test];
  const work = { loop, input: input ? input() : LENGTH, expected };
  await repeat(work, Math.max(passes, LEAST_WARM_UP_PASSES));
  return work;
}

async function runSuite(harness) {
  // Left to grow, the nursery would take page faults in the timed steps, and more in some arms.
  gcparam("maxNurseryBytes", NURSERY_BYTES);
  gcparam("minNurseryBytes", NURSERY_BYTES);
  for (const subject of SUBJECTS) {
    await harness.load(`${subject}.js`);
  }
  for (const test of harness.tests) {
    const work = await warmedUp(test);
    let time = 0;
    for (let step = 0; step < harness.options.steps; step++) {
      harness.checkpoint();
      const start = harness.now();
      await repeat(work, CONSTRUCTS[test].passes);
      time += harness.now() - start;
    }
    harness.report(test, { time });
  }
}
