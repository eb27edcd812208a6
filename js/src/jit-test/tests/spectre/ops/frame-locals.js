// A local, in a frame whose prologue pushes them in a loop

function access(value) {
  var a, b, c, d, e, f, g, h, i, j, k, last;
  return last === undefined && value & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 25; n++) {
  assertEq(access(11), 'odd');
}
