// The return value of a frame that has none
// tiers: baseline
// upstream: gap
// callee: Derived maybe

class Derived extends Object {
  constructor(other) {
    super();
    if (other) {
      return other;
    }
  }
}

function maybe(value) {
  try {
    if (value) {
      return value;
    }
  } finally {
    value = null;
  }
}

function access(value) {
  return maybe(value) === undefined ? new Derived(value).x : value.x;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(n % 2 ? {x: 1} : null), n % 2 ? 1 : undefined);
}
