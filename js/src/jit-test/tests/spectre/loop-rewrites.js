// |jit-test| --setpref=spectre.index_masking=true; --setpref=spectre.object_mitigations=true; --fast-warmup; --no-threads

// A guard that is copied before a loop, and a mask that accesses share, change no result.

with({}) {}

function growOnFirstTurn(object) {
  with({}) {}
  object.late ??= 0;
}

function count(object, turns) {
  for (let i = 0; i < turns; i++) {
    growOnFirstTurn(object);
    object.late += object.step;
  }
  return object.late;
}

for (let i = 0; i < 200; i++) {
  assertEq(count({step: 2, late: 1}, 3), 7);
}
// The copy fails for each of these.
for (let i = 0; i < 200; i++) {
  assertEq(count({step: 2}, 3), 6);
  assertEq(count([], 0), undefined);
}

function add(to, left, right, length) {
  for (let i = 0; i < length; i++) {
    to[i] = left[i] + right[i];
  }
}

for (const Kind of [Array, Int32Array, Float64Array]) {
  const fresh = eval(`(${add})`);
  const counting = length => Kind.from({length}, (_, i) => i);
  for (let i = 0; i < 200; i++) {
    // Each of the three is the shortest in turn.
    const [to, left, right] = [0, 1, 2].map(k => counting(4 + (i + k) % 3));
    fresh(to, left, right, 4);
    assertEq(to.slice(0, 4).join(), '0,2,4,6');
  }
  const to = counting(5);
  fresh(to, counting(5), counting(4), 5);
  assertEq(to.join(), Kind === Int32Array ? '0,2,4,6,0' : '0,2,4,6,NaN');
}
