// Load from a private field
// tiers: baseline ion
// upstream: holds

class Box {
  #a;
  #b;
  #c;
  #d;
  #x = 13;

  static access(box) {
    return box.#x & 1 ? 'odd' : 'even';
  }
}

const box = new Box();

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(Box.access(box), 'odd');
}
