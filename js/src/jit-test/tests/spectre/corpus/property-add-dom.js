// Adding a property to a DOM object, which joins the zone's list of preserved wrappers
// tiers: baseline ion
// upstream: gap

function access(object, value) {
  object.added = value;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  const object = new FakeDOMObject();
  access(object, n);
  assertEq(object.added, n);
}
