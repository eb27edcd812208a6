// A load whose check a comparison makes redundant
// tiers: baseline ion
// upstream: holds

const array = Int32Array.of(10, 11, 12, 13);

function access(i) {
  if (i >= 0 && i < 4) {
    return array[i] & 1 ? 'odd' : 'even';
  }
  return 'none';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(3), 'odd');
}
