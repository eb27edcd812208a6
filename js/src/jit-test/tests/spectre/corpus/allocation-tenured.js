// Allocation from a free list, for a site whose objects live long
// tiers: ion
// upstream: gap

function access(text) {
  return text + 'tail';
}

// Without a nursery, every cell comes from a free list.
gcparam('nurseryEnabled', 0);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access('head').length, 8);
}
