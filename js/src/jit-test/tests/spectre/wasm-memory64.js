// |jit-test| --setpref=spectre.index_masking=true; --wasm-compiler=optimizing

// A 64-bit memory's limit is rounded up. Each address past its length still traps, and none wraps.

const PAGE = 65536;

function traps(access) {
  try {
    access();
  } catch (error) {
    return error instanceof WebAssembly.RuntimeError;
  }
  return false;
}

for (const limits of ['0', '0 0', '1', '3', '4', '3 3', '3 7', '5 9 shared']) {
  const {load, loadTwo, memory} =
      new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`(module
    (memory (export "memory") i64 ${limits})
    (func (export "load") (param i64) (result i32) (i32.load8_u (local.get 0)))
    (func (export "loadTwo") (param i64 i64) (result i32)
      (i32.add (i32.load8_u (local.get 0)) (i32.load8_u (local.get 1)))))`)))
          .exports;
  const [initial, maximum = 6] = limits.split(' ').map(Number);

  for (let pages = initial; pages <= maximum; pages++) {
    const bytes = new Uint8Array(memory.buffer);
    for (let page = 0; page < 20; page++) {
      for (const address of [page * PAGE, (page + 1) * PAGE - 1]) {
        const at = BigInt(address);
        if (page < pages) {
          bytes[address] = 1 + page;
          assertEq(load(at), 1 + page);
          assertEq(loadTwo(at, 0n), 2 + page);
        } else {
          assertEq(traps(() => load(at)) && traps(() => loadTwo(at, at)), true);
        }
      }
    }
    for (const far of [1n << 32n, 1n << 34n, 1n << 63n, -1n]) {
      assertEq(traps(() => load(far)), true);
    }
    if (pages < maximum) {
      memory.grow(1n);
    }
  }
}
