// Operands that the interpreter reorders in a loop
// tiers: baseline
// upstream: gap

// Spreading and a postfix increment of an element use Pick and Unpick.
function access(array, i) {
  return [array[i]++, ...array, i];
}

with({}) {}
for (let n = 0; n < 25; n++) {
  assertEq(access([1, 2], 1).join(), '2,1,3,1');
}
