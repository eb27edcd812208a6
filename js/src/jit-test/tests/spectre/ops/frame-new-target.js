// new.target, in a call that does not construct

function access() {
  return new.target ? {} : 'called';
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(), 'called');
  assertEq(typeof new access(), 'object');
}
