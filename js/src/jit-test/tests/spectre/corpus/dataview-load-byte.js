// Load of one byte from a DataView
// tiers: baseline ion
// upstream: holds

function access(view, offset) {
  return view.getUint8(offset) & 1 ? 'odd' : 'even';
}

const view = new DataView(Uint8Array.of(10, 11, 12, 13).buffer);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(view, 3), 'odd');
}
