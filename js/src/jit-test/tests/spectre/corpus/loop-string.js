// Characters in a loop that ends at the string's length
// tiers: baseline ion
// upstream: gap

function access(string) {
  let odd = 0;
  for (let i = 0; i < string.length; i++) {
    if (string.charCodeAt(i) & 1) {
      odd++;
    }
  }
  return odd;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('abcd'), 2);
}
