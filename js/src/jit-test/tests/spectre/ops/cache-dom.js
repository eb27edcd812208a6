// Inline caches for the shell's model of a DOM object

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const dom = new FakeDOMObject();

check(o => o.doFoo(1, 2), [dom], 2);
check(o => typeof o.doBar(), [dom], 'object');
check(() => new FakeDOMObject().expando = 1, [], 1);
