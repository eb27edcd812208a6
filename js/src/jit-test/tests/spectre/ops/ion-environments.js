// Environments, closures and `this` in Ion

function inBlock(x) {
  {
    let inner = x + 1;
    return () => inner;
  }
}

function withDefault(x, get = () => x) {
  var body = x + 1;
  return () => body + get();
}

function makeClass(x) {
  return class {
    #secret() { return x; }
    reveal() { return this.#secret(); }
  };
}

const named = function self(x) {
  return () => self.length + x;
};

function sloppyThis() {
  return this;
}

const heir = {
  __proto__: {x: 5},
  inherited() { return super.x; },
};

function Either(result) {
  this.own = true;
  return result;
}

function construct(result) {
  return new Either(result);
}

const scope = {self() { return this; }};
with(scope) {
  var callInScope = function() { return self(); };
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(inBlock(n)(), n + 1);
  assertEq(withDefault(n)(), 2 * n + 1);
  assertEq(new (makeClass(n))().reveal(), n);
  assertEq(named(n)(), n + 1);
  assertEq(sloppyThis.call(n % 2 ? heir : undefined), n % 2 ? heir : globalThis);
  assertEq(heir.inherited(), 5);
  assertEq(construct(n % 2 ? heir : 1).own, n % 2 ? undefined : true);
  assertEq(callInScope(), scope);
}
