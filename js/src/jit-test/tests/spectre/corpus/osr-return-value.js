// The return value of a frame that enters Ion in a loop
// tiers: ion
// upstream: holds
// needs: none

function access() {
  let sum = 0;
  try {
    for (let i = 0; i < 200; i++) {
      sum += i;
    }
  } finally {
    total = sum;
  }
}

var total;

with({}) {}
assertEq(access(), undefined);
assertEq(total, 19900);
