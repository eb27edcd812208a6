// Word characters in a two-byte string
// tiers: regexp
// upstream: gap

function access(text) {
  return /^(?:\w|\u0100)+\W+$/.test(text) && /\W\w/.test(text + 'a') ? 'yes' : 'no';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('ab\u0100c\u0101'), 'yes');
}
