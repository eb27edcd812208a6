// Store to a DataView
// tiers: baseline ion
// upstream: gap

function access(view, offset, value) {
  view.setInt32(offset, value, true);
}

const view = new DataView(new ArrayBuffer(12));

with({}) {}
for (let n = 0; n < 100; n++) {
  access(view, 8, n);
  assertEq(view.getInt32(8, true), n);
}
