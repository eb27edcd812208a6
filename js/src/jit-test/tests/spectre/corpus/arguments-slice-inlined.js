// Slice of the arguments of an inlined call
// tiers: ion
// upstream: gap
// callee: sliceFrom sliceTo

function sliceFrom(from) {
  return Array.prototype.slice.call(arguments, from);
}

function sliceTo(to) {
  return Array.prototype.slice.call(arguments, 0, to);
}

function access(i, object) {
  return sliceFrom(i, object, object)[1].x + sliceTo(i + 1, object, object)[1].x;
}

const object = {x: 1};

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(1, object), 2);
}
