// Inline caches that run regular expressions

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

check((re, s) => re.test(s), [/b/, 'abc'], true);
check((re, s) => re.exec(s)[1], [/(b)/, 'abc'], 'b');
check((re, s) => s.search(re), [/b/, 'abc'], 1);
check((re, s) => s.replace(re, '$1$1'), [/(b)/g, 'abc'], 'abbc');
check((re, s) => s.split(re).length, [/b/, 'abc'], 2);
check(re => re.global, [/b/g], true);
