// A number that is narrowed, and then stored
// tiers: ion
// upstream: holds

function access(holder, number) {
  holder.x = Math.fround(number);
}

const holder = {x: 0.5};

with({}) {}
for (let n = 0; n < 100; n++) {
  access(holder, n + 0.5);
  assertEq(holder.x, n + 0.5);
}
