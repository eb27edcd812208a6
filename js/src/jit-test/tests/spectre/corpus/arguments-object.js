// Element of an arguments object
// tiers: baseline ion
// upstream: holds

function access(args, i) {
  return args[i] & 1 ? 'odd' : 'even';
}

const args = (function() {
  return arguments;
})(10, 11, 12, 13);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(args, 3), 'odd');
}
