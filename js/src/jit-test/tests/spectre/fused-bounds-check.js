// |jit-test| --setpref=spectre.index_masking=true; --fast-warmup; --no-threads

// A fused check still rejects every bad index, and its bailout restores every live value.

function check(load, container, length, indices) {
  with ({}) {}
  for (const bad of indices) {
    // A fresh copy, so that each bad index meets code that has seen only good ones.
    const fresh = eval(`(${load})`);
    for (let i = 0; i < 200; i++) {
      assertEq(fresh(container, i % length, 5), `${i % length},${i % length},6`);
    }
    assertEq(fresh(container, bad, 5), `undefined,${bad},6`);
  }
}

function load(a, i, other) {
  const live = other + 1;
  const value = a[i];
  return value + "," + i + "," + live;
}

function loadWithConstantLength(_, i, other) {
  const live = other + 1;
  const value = "0123"[i];
  return value + "," + i + "," + live;
}

const bad = [4, 5, -1, 2 ** 31 - 1, -(2 ** 31)];
check(load, [0, 1, 2, 3], 4, bad);
check(load, new Uint8Array([0, 1, 2, 3]), 4, bad);
check(load, "0123", 4, bad);
check(loadWithConstantLength, null, 4, bad);

// Typed arrays take pointer-sized indices. These are in bounds if cut to 32 bits.
const ints = new Int32Array([0, 1, 2, 3]);
function loadWide(a, i) {
  return a[i];
}
for (const index of [2 ** 32, 2 ** 32 + 1, -(2 ** 32)]) {
  const fresh = eval(`(${loadWide})`);
  const doubles = new Float64Array([1, index]);
  for (let i = 0; i < 200; i++) {
    assertEq(fresh(ints, doubles[0]), 1);
  }
  assertEq(fresh(ints, doubles[1]), undefined);
}

// A check that was widened to stand for its neighbour is not fused, and covers both.
function neighbours(a, i) {
  return a[i] + a[i + 1];
}
for (let i = 0; i < 200; i++) {
  assertEq(neighbours([1, 2, 3], 1), 5);
}
assertEq(neighbours([1, 2, 3], 2), NaN);

// A call spills the length, which is then compared in its stack slot.
function spilled(a, i, j, angle) {
  const first = a[j];
  const sine = Math.sin(angle + first);
  return a[i + (sine > 2)] + first;
}
for (const zeros of [[0, 0], new Int32Array(2)]) {
  const fresh = eval(`(${spilled})`);
  for (let i = 0; i < 200; i++) {
    assertEq(fresh(zeros, i % 2, 0, 0.5), 0);
  }
  assertEq(fresh(zeros, 2, 0, 0.5), NaN);
}
