// Equality of a string and a constant
// tiers: baseline ion
// upstream: gap in ion
// needs: none in baseline

function access(string) {
  return string === 'abcdefghijklmnopqrst' ? 'same' : 'different';
}

// Not an atom, so that the characters have to be compared.
const string = newString('abcdefghijklmnopqrst');

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(string), 'same');
}
