// |jit-test| --fast-warmup; --no-threads; test-also=--no-ion
// Each length of an inline string is copied whole, and no further.

const concat = (left, right) => left + right;
const slice = (text, begin, length) => text.substring(begin, begin + length);
const capture = (pattern, text) => pattern.exec(text)[1];

function check(actual, text, begin, length) {
  assertEq(actual.length, length);
  for (let i = 0; i < length; i++) {
    assertEq(actual.charCodeAt(i), text.charCodeAt(begin + i));
  }
}

with ({}) {}
for (const first of [0x21, 0x3b1]) {
  const text = String.fromCharCode(...Array.from({ length: 40 }, (_, i) => first + i));
  for (let length = 0; length <= 26; length++) {
    const pattern = new RegExp(`^.{3}(.{${length}})`);
    for (let split = 0; split <= length; split++) {
      check(slice(text, split % 8, length), text, split % 8, length);
      check(concat(text.slice(0, split), text.slice(split, length)), text, 0, length);
      check(capture(pattern, text), text, 3, length);
    }
  }
}
