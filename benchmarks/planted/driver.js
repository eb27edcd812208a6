// A check on the harness: an arm that sets a harmless pref does exactly 5% more work, and the
// report should say so. docs/results.md has the commands.

async function runSuite(harness) {
  const planted =
    harness.venue === "shell" ? getPrefValue("ducktyped_errors") : navigator.globalPrivacyControl;
  const units = planted ? 21 : 20;
  repeat(200);
  let time = 0;
  for (let step = 0; step < harness.options.steps; step++) {
    harness.checkpoint();
    const start = harness.now();
    repeat(units);
    time += harness.now() - start;
  }
  harness.report("sort", { time });
}

function repeat(units) {
  for (let unit = 0; unit < units; unit++) {
    const items = Array.from({ length: 4000 }, (_, i) => ({ key: (i * 7919) % 4001 }));
    items.sort((a, b) => a.key - b.key);
    if (items[0].key !== 0) {
      throw new Error("not sorted");
    }
  }
}
