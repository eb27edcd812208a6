// Single characters of strings

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

const rope = () => newRope('abcdefghijklmnopqrstuvwxyz', '\u{1F600}bcdefghijklmnopqrstuvwxyz');

check((s, i) => s.charCodeAt(i), [98, 'abc', 1], [NaN, 'abc', 3], [98, rope(), 28]);
check((s, i) => s.charAt(i), ['b', 'abc', 1], ['', 'abc', 3]);
check((s, i) => s.at(i), ['c', 'abc', -1], [undefined, 'abc', 3]);
check((s, i) => s.codePointAt(i), [98, 'abc', 1], [undefined, 'abc', 3], [0x1F600, rope(), 26]);
check((s, i) => s[i].toLowerCase(), ['b', 'ABC', 1], ['\u03B1', '\u0391', 0]);
check((s, i) => s[i].toUpperCase(), ['B', 'abc', 1]);
check(c => String.fromCodePoint(c), ['a', 97], ['\u03B1', 0x3B1], ['\u{1F600}', 0x1F600]);
check((i, base) => i.toString(base), ['a', 10, 16], ['1z', 71, 36], ['101', 5, 2]);
