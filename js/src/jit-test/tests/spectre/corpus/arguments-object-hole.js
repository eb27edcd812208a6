// Arguments element that may be out of range
// tiers: baseline ion
// upstream: holds

function access(args, i) {
  return args[i] & 1 ? 'odd' : 'even';
}

const args = (function() {
  return arguments;
})(10, 11, 12, 13);

// One read past the end selects the form that yields undefined.
with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(args, n == 4 ? 4 : 3), n == 4 ? 'even' : 'odd');
}
