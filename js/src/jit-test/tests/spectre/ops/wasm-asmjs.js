// |jit-test| --asmjs
// The heap, tables and truncation of asm.js

function Module(stdlib, foreign, buffer) {
  "use asm";
  var ints = new stdlib.Int32Array(buffer);
  function store(at, x) {
    at = at | 0;
    x = +x;
    ints[at >> 2] = ~~x;
  }
  function load(at) {
    at = at | 0;
    return ints[at >> 2] | 0;
  }
  function negate(at) {
    at = at | 0;
    return -(ints[at >> 2] | 0) | 0;
  }
  function read(how, at) {
    how = how | 0;
    at = at | 0;
    return readers[how & 1](at) | 0;
  }
  var readers = [load, negate];
  return {store: store, read: read};
}

const {store, read} = Module(this, null, new ArrayBuffer(0x10000));
for (let n = 1; n < 5; n++) {
  store(8, n + 0.5);
  store(0x10008, 9);
  assertEq(read(0, 8), n);
  assertEq(read(1, 8), -n);
  assertEq(read(0, 0x10008), 0);
}
