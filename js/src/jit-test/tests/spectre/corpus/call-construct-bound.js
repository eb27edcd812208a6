// Result of constructing a bound function through the generic call
// tiers: ion
// upstream: gap

function access(Class) {
  return new Class().value & 1 ? 'odd' : 'even';
}

const classes = [1, 3, 5].map(value => new Function(`this.value = ${value};`));
classes.push(classes[0].bind(null), classes[1].bind(null, 1));

with({}) {}
for (let n = 0; n < 500; n++) {
  assertEq(access(classes[n % 5]), 'odd');
}
