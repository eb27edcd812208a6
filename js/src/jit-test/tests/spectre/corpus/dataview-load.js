// Load from a DataView
// tiers: baseline ion
// upstream: gap

function access(view, offset) {
  return view.getInt32(offset, true) & 1 ? 'odd' : 'even';
}

const view = new DataView(new ArrayBuffer(12));
view.setInt32(8, 13, true);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(view, 8), 'odd');
}
