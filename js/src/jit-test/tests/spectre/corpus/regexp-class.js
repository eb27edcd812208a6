// A character class, looked up in a table
// tiers: regexp
// upstream: gap

function access(string) {
  return /[acegikmoqsuwy02468]\d/.test(string);
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('bdfe1'), true);
}
