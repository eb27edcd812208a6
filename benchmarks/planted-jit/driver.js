// A check on the estimate from profiles. Each step works by turns in JIT code and in C++, and times
// the two apart, so a sample's `parts` tell what the profiler should find. An arm that sets a
// harmless pref does exactly 4% more in JIT code. docs/results.md has the command.
"use strict";

const SIZE = 1024;
const nodes = Array.from({ length: SIZE }, (_, i) => ({ next: (i * 389 + 1) % SIZE }));
// So many that none is inlined: the profiler adds code to every call.
const readers = Array.from({ length: 16 }, (_, i) => Function("node", `return node.next; // ${i}`));
const text = "<p class='a'>Some <b>text</b> to parse</p>".repeat(400);
const big = 2n ** 1_000_000n - 1n;

const kernels = {
  arithmetic(at) {
    for (let i = 0; i < 36000; i++) {
      at = (Math.imul(at, 1103515245) + 12345) ^ (at >>> 7);
    }
    return at;
  },
  loop(at) {
    for (let i = 0; i < 6000; i++) {
      at = nodes[at].next;
    }
    return at;
  },
  calls(at) {
    for (let i = 0; i < 3000; i++) {
      at = readers[i & 15](nodes[at]);
    }
    return at;
  },
};

// The work in C++. It makes little garbage, whose collection would fall where it will.
function search(at) {
  for (let from = 0; from < 350; from++) {
    at += text.indexOf("text</b> to parsed", from) + 1;
  }
  return at;
}

// Like `arithmetic`, it waits for one chain of results, so neither depends on where it lies.
function divide(at) {
  for (let i = 0; i < 60; i++) {
    at ^= Number(big % BigInt(1_000_003 + (at & 0xffff)));
  }
  return at;
}

function work(kernel, units, now) {
  const parts = { jit: 0, native: 0 };
  const native = kernel === kernels.arithmetic ? divide : search;
  let at = 0;
  for (let turn = 0; turn < 24; turn++) {
    const start = now();
    for (let unit = 0; unit < units; unit++) {
      at = kernel(at);
    }
    const middle = now();
    at = native(at);
    parts.jit += middle - start;
    parts.native += now() - middle;
  }
  return parts;
}

async function runSuite(harness) {
  const units = navigator.globalPrivacyControl ? 26 : 25;
  for (const test of harness.tests) {
    const parts = { jit: 0, native: 0 };
    for (let warming = 0; warming < 3; warming++) {
      work(kernels[test], 25, harness.now);
    }
    for (let step = 0; step < harness.options.steps; step++) {
      harness.checkpoint();
      const { jit, native } = work(kernels[test], units, harness.now);
      parts.jit += jit;
      parts.native += native;
    }
    harness.report(test, { time: parts.jit + parts.native, parts });
  }
}
