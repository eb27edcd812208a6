// Character in a rope's left child
// tiers: baseline ion
// upstream: gap

function access(string, i) {
  return string.charCodeAt(i) & 1 ? 'odd' : 'even';
}

// A fresh rope each time, since a read may flatten it.
with({}) {}
for (let n = 0; n < 100; n++) {
  const rope =
      newRope('abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ');
  assertEq(access(rope, 24), 'odd');
}
