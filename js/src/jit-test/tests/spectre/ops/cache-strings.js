// Inline caches that read and make strings

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const rope = () => newRope('a rope that is too long ', 'to be an inline string');

check((s, i) => s[i], ['abc', 1], 'b');
check((s, i) => s.charAt(i), ['abc', 5], '');
check((s, i) => s.at(i), ['abc', -1], 'c');
check((s, i) => s.charCodeAt(i), ['abc', 0], 97);
check(i => rope().charCodeAt(i), [99], NaN);
check(i => rope().codePointAt(i), [99], undefined);
check(c => String.fromCharCode(c), [97.5], 'a');
check(c => String.fromCodePoint(c), [97], 'a');
check((a, b) => a + b, ['n', 7], 'n7');
check((a, b) => a + b, ['n', 7.5], 'n7.5');
check((a, b) => a + b, ['n', true], 'ntrue');
check((n, base) => n.toString(base), [255, 16], 'ff');
check(s => s.toLocaleLowerCase(), ['ABC'], 'abc');
check(a => a.join(), [['one']], 'one');
