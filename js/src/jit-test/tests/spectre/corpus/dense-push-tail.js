// Array.prototype.push on an array whose last elements were never written
// tiers: ion
// upstream: gap

let callsFromIon = 0;

// The push fails its check once, while that branch is new to the checker.
function pick(isInIon) {
  with({}) {}
  callsFromIon += isInIon === true;
  const array = [{x: 1}, {x: 1}, {x: 1}];
  array.pop();
  array.pop();
  array.length = callsFromIon === 2 ? 2 : 1;
  return array;
}

function access(object) {
  const array = pick(inIon());
  array.push(object);
  return array[1] ? 'set' : 'unset';
}

const object = {x: 1};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(object), callsFromIon === 2 ? 'unset' : 'set');
}
