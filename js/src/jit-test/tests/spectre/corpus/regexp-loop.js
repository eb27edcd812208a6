// A greedy loop with backtracking
// tiers: regexp
// upstream: gap

function access(string) {
  return /^(?:ab|a)*ac$/.test(string);
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('ababac'), true);
}
