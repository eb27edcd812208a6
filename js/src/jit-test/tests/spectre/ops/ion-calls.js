// Ion's calls with spread or forwarded arguments, and of bound and callable objects

function Pair(a, b) {
  with({}) {}
  this.sum = a + b;
}

function sum(a, b) {
  with({}) {}
  return a + b;
}

let escaped;

function forward() {
  return sum.apply(null, arguments) + Math.hypot.apply(null, arguments);
}

function forwardWhole() {
  escaped = arguments;
  return sum.apply(null, arguments) + Math.hypot.apply(null, arguments);
}

function constructRest(...rest) {
  return new Pair(...rest).sum + new Array(...rest).length;
}

function spread(array) {
  return sum(...array) + Math.hypot(...array) + new Pair(...array).sum + new Array(...array).length;
}

function constructBound(bound) {
  return new bound(4).sum;
}

function bindBound(bound) {
  return bound.bind(null, 4);
}

function callHook(callable) {
  return callable();
}

function callAny(callee) {
  return callee.call(null, 3, 4);
}

const BoundPair = Pair.bind(null, 3), boundSum = sum.bind(null, 3);
const callable = newObjectWithCallHook();
const callees = Array.from({length: 12}, (_, k) => new Function('a', 'b', `return a + b + ${k}`));

with({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(forward(3, 4), 12);
  assertEq(forwardWhole(3, 4), 12);
  assertEq(constructRest(3, 4), 9);
  assertEq(spread([3, 4]), 21);
  assertEq(constructBound(BoundPair), 7);
  assertEq(bindBound(boundSum)(), 7);
  assertEq(callHook(callable).callee, callable);
  assertEq(callAny(callees[n % 12]), 7 + n % 12);
}
