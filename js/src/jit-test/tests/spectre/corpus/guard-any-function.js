// Call of any function, behind a class guard
// tiers: baseline ion
// upstream: gap

function access(callee) {
  return callee() & 1 ? 'odd' : 'even';
}

const callees =
    Array.from({length: 8}, (_, k) => Function(`return ${2 * k + 1}`));

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(callees[n % 8]), 'odd');
}
