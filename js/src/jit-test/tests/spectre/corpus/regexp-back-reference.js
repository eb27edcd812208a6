// A back reference
// tiers: regexp
// upstream: gap

function access(string) {
  return /^(\w+)-\1$/.test(string);
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abc-abc'), true);
}
