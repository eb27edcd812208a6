// A switch that jumps through a table
// tiers: baseline ion
// upstream: gap

function access(key) {
  switch (key) {
    case 0:
      return 'zero';
    case 1:
      return 'one';
    case 2:
      return 'two';
    case 3:
      return 'three';
  }
  return 'many';
}

const names = ['zero', 'one', 'two', 'three'];

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(3 - n % 4), names[3 - n % 4]);
}
