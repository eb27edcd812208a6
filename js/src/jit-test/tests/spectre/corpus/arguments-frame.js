// Element of `arguments`, read from the frame
// tiers: baseline ion
// upstream: holds

function access(i) {
  return arguments[i] & 1 ? 'odd' : 'even';
}

// Its frame has no arguments object, yet the interpreter runs the same code.
function parity(value) {
  with({}) {}
  return value & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(3, 11, 12, 13), parity(13));
}
