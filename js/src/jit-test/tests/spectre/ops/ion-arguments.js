// Arguments objects in Ion, whole and replaced by their values

let escaped;

function whole(index) {
  escaped = arguments;
  index = index | 0;
  return [arguments[1], arguments[index], index in arguments, arguments.length].join();
}

function keep() {
  escaped = arguments;
  return arguments.length;
}

function pick(index) {
  'use strict';
  return arguments[index];
}

function pickOrMiss(index) {
  'use strict';
  return arguments[index];
}

function inline(n) {
  return [keep(n, n), pick(1 + n % 2, 'a', 'b'), pickOrMiss(1 + n % 3, 'a', 'b')].join();
}

function spread(values) {
  return Math.hypot(...values);
}

function capture() {
  return arguments;
}

with({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(whole(n % 2 ? 1 : 5, 'a'), n % 2 ? 'a,a,true,2' : 'a,,false,2');
  assertEq(inline(n), `2,${'ab'[n % 2]},${'ab'.charAt(n % 3)}`);
  assertEq(spread(capture(3, 4)), 5);
}
