// A Date's slot, behind a class guard
// tiers: baseline ion
// upstream: holds

function access(getTime, date) {
  return getTime.call(date) & 1 ? 'odd' : 'even';
}

const date = new Date(13);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(Date.prototype.getTime, date), 'odd');
}
