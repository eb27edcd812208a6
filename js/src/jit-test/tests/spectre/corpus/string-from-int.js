// An integer as a string, from the table of static strings
// tiers: baseline ion
// upstream: holds

function access(number) {
  return number.toString().length & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(123), 'odd');
}
