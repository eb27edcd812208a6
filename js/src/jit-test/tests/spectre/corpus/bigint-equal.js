// The digits of two BigInts, which are compared
// tiers: ion
// upstream: gap

const long = 1n << 200n;
const keys = [long + 1n, long + 2n, 1n << 70n, 3n];

function access(left, right) {
  return left === right ? 10 : 20;
}

for (let n = 0; n < 100; n++) {
  assertEq(access(keys[n & 3], long + 1n), n & 3 ? 20 : 10);
}
