// The collector's barrier on a stored value
// tiers: baseline ion
// upstream: gap in baseline

function access(holder, value) {
  holder.x = value;
}

const holder = {x: null};
gc();

with({}) {}
for (let n = 0; n < 100; n++) {
  access(holder, n % 2 ? {} : n);
}
