// A guard that only picks a method, after a list of shapes has admitted the object

class Reader {
  constructor(isOther) {
    this.position = 1;
    this.limit = 2;
    if (isOther) {
      this.other = 0;
    }
  }
  one() { return 1; }
}

// The call into C++ ends a trace, so the checker has not seen the first guard.
function access(reader, isOther, angle) {
  let sum = reader.position + (Math.sin(angle) | 0);
  if (!isOther) {
    sum += reader.one ? 1 : 0;
  }
  return reader.limit + sum;
}

with ({}) {}
for (let n = 0; n < 200; n++) {
  assertEq(access(new Reader(n & 1), n & 1, 0.5), n & 1 ? 3 : 4);
}
