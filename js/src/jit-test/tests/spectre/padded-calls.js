// |jit-test| --fast-warmup; --no-threads; test-also=--no-ion
// A callee finds its arguments, and undefined for the rest, whatever padding it needs.

const names = count => Array.from({ length: count }, (_, i) => `a${i}`);
const values = count => Array.from({ length: count }, (_, i) => i + 1);
const calleeWith = formals =>
  Function(...names(formals), `"use strict"; return [this, arguments.length, ${names(formals)}];`);

function check(result, self, formals, argc) {
  assertEq(result.length, 2 + formals);
  assertEq(result[0], self);
  assertEq(result[1], argc);
  for (let i = 0; i < formals; i++) {
    assertEq(result[2 + i], i < argc ? i + 1 : undefined);
  }
}

with ({}) {}
const callees = Array.from({ length: 12 }, (_, formals) => calleeWith(formals));
for (let argc = 0; argc <= 6; argc++) {
  const ways = [
    [`f(${values(argc)})`, undefined],
    [`f.call(${["7", ...values(argc)]})`, 7],
    ...(argc ? [] : [["f.call()", undefined]]),
  ];
  for (const [call, self] of ways) {
    const anyCallee = Function("f", `return ${call};`);
    for (const [formals, callee] of callees.entries()) {
      const oneCallee = Function("f", `return ${call}; // ${formals}`);
      for (let i = 0; i < 40; i++) {
        check(oneCallee(callee), self, formals, argc);
        check(anyCallee(callees[i % 12]), self, i % 12, argc);
      }
    }
  }
}

// A call that has only met scripts checks its callee itself.
const call = (f, x) => f(x);
for (let i = 0; i < 200; i++) {
  call(callees[i % 12], 1);
}
assertEq(call(Math.abs, -2), 2);
assertEq(call(Math.max.bind(null, 3), 2), 3);
for (const uncallable of [class {}, {}]) {
  let thrown;
  try {
    call(uncallable, 1);
  } catch (error) {
    thrown = error;
  }
  assertEq(thrown instanceof TypeError, true);
}

// The callee is a phi of new functions, which needs no guard of its class.
const cases = values(10).map(i => `case ${i}: f = () => ${i}; break;`).join("");
const chosen = Function("n", `let f; switch (n) { ${cases} default: f = () => 0; } return f();`);
for (let i = 0; i < 500; i++) {
  assertEq(chosen(i % 11), i % 11);
}
