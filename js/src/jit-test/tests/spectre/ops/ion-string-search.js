// Searches and comparisons of strings

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

check(s => s.includes('c'), [true, 'abc'], [false, 'ab\u03B1'], [false, '']);
check(s => s.indexOf('bc'), [1, 'abc'], [-1, 'ab\u03B1'], [-1, 'a']);
check(s => s.startsWith('abc'), [true, 'abcd'], [false, 'ab']);
check(s => s.endsWith('\u03B1b'), [true, 'a\u03B1b'], [false, 'aab']);
check((a, b) => a === b, [true, 'abc', newString('abc')], [false, 'abc', 'abcd']);
check(s => s.trim(), ['abc', ' abc ']);
check(a => a.join(), ['', []], ['a', ['a']], ['a,b', ['a', 'b']]);
