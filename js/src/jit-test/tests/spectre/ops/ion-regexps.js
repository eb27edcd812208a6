// Ion's calls of the stubs for regular expressions

function match(text) {
  return /(b)(c)?/.exec(text)[1];
}

function test(text) {
  return /b+/.test(text);
}

function replace(text, replacement) {
  return text.replace(/b/g, replacement);
}

function replaceByFunction(text) {
  return text.replace(/(b)/g, letter => letter + letter);
}

function split(text) {
  return text.split(/(b)/).length;
}

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(match('abd'), 'b');
  assertEq(test(n % 2 ? 'abc' : 'xyz'), n % 2 == 1);
  assertEq(replace('abc', n % 2 ? 'xy' : '$&$&'), n % 2 ? 'axyc' : 'abbc');
  assertEq(replaceByFunction('abc'), 'abbc');
  assertEq(split('abc'), 3);
}
