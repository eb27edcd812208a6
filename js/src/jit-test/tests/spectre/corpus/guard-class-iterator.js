// An array iterator, behind a self-hosted class guard
// tiers: baseline ion
// upstream: gap
// callee: next

function access(iterator) {
  return iterator.next().value & 1 ? 'odd' : 'even';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access([11, 12, 13].values()), 'odd');
}
