// Resumption of a generator
// tiers: baseline ion
// upstream: holds

function* count() {
  for (let value = 0;; value++) {
    yield value;
  }
}

function access(generator) {
  return generator.next().value & 1 ? 'odd' : 'even';
}

const generator = count();

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(generator), n % 2 ? 'odd' : 'even');
}
