// Key that is deleted during a for-in loop
// tiers: baseline ion
// upstream: gap

function access(object) {
  let sum = 0;
  for (const key in object) {
    delete object.second;
    sum += key.charCodeAt(0);
  }
  return sum;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access({first: 0, second: 0}), 102);
}
