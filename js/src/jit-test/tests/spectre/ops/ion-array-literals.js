// Arrays whose elements Ion stores one operation before it counts them

function sum(bytes) {
  return (bytes[0] << 24) + (bytes[1] << 16) + (bytes[2] << 8) + bytes[3];
}

// A long stretch with no branch ends a trace. One of these ends it between the
// store of an element and the store of the length.
with ({}) {}
for (let steps = 60; steps < 110; steps++) {
  const third = Array.from({length: steps}, (_, i) => i & 1 ? ' ^ 3)' : ' | y)');
  const access = new Function('x', 'y', `
    return sum(globalThis.kept = [1, 2, ${'('.repeat(steps)}x${third.join('')}, 4]);`);
  for (let n = 0; n < 60; n++) {
    assertEq(access(n, 1) >> 24, 1);
  }
}
