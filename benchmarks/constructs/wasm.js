// Wasm's memories, tables, calls and exceptions. The suite `memory64` has more on such memories.

const I = "(local.get $i)";
const i32 = value => `(i32.const ${value})`;
const lowBits = mask => `(i32.and ${I} ${i32(mask)})`;

function instantiate(fields, imports = {}) {
  // The optimising tier alone, so that no arm is timed while it waits for that tier.
  setJitCompilerOption("wasm.baseline", 0);
  const bytes = wasmTextToBinary(`(module ${fields})`);
  const module = new WebAssembly.Module(bytes, { builtins: ["js-string"] });
  return new WebAssembly.Instance(module, { host: imports }).exports;
}

// A function that adds up `term` for each $i below its argument. `setUp` runs once for each $i
// before any pass, and `imports()` gives the module "host".
function wasmLoop({ fields = "", locals = "", setUp = "", term, imports, wrap = loop => loop }) {
  const forEach = body => `
    (loop $next
      ${body}
      (br_if $next (i32.lt_u (local.tee $i (i32.add ${I} ${i32(1)})) (local.get $n))))`;
  const exports = instantiate(
    `${fields}
    (func (export "setUp") (param $n i32) (local $i i32) ${forEach(setUp)})
    (func (export "loop") (param $n i32) (result i32) (local $i i32) (local $sum i32) ${locals}
      ${forEach(`(local.set $sum (i32.add (local.get $sum) (block (result i32) ${term})))`)}
      (local.get $sum))`,
    imports?.()
  );
  exports.setUp(LENGTH);
  return wrap(exports.loop);
}

const UNARY = "(param i32) (result i32)";
// Two functions of the type $callee, which return their first argument, and a table of them.
const twoCallees = limits => `
  (func $even (type $callee) (i32.and (local.get 0) ${i32(-2)}))
  (func $odd (type $callee) (i32.or (local.get 0) ${i32(1)}))
  (table $callees ${limits} (ref null func))
  (elem (table $callees) ${i32(0)} func $even $odd)`;
const identityElsewhere = () => instantiate(`(func (export "identity") ${UNARY} (local.get 0))`);

const wordAt = `(i32.shl ${I} ${i32(2)})`;
const wide = address => `(i64.extend_i32_u ${address})`;

Object.assign(CONSTRUCTS, {
  "wasm-memory32": {
    passes: 3900,
    wasm: {
      fields: "(memory $first 1) (memory $second 1)",
      setUp: `(i32.store $first ${wordAt} ${I})`,
      term: `
        (i32.store $second ${wordAt} (i32.load $first ${wordAt}))
        (i32.load $second ${wordAt})`,
    },
  },

  "wasm-memory64": {
    passes: 3100,
    wasm: {
      fields: "(memory i64 1)",
      setUp: `(i32.store ${wide(wordAt)} ${I})`,
      term: `
        (v128.store offset=8192 ${wide(wordAt)} (v128.load ${wide(wordAt)}))
        (i32.atomic.load ${wide(wordAt)})`,
    },
  },

  // As a table of samples is read at a phase.
  "wasm-truncated-address": {
    passes: 3200,
    wasm: {
      fields: "(memory 1)",
      setUp: `(i32.store ${wordAt} ${I})`,
      term: `(i32.load (i32.trunc_sat_f64_u (f64.mul (f64.convert_i32_s ${I}) (f64.const 4))))`,
    },
  },

  "wasm-br-table": {
    passes: 1800,
    expected: (LENGTH / 4) * (1 + 2 + 3 + 4),
    wasm: {
      term: `
        (block $done (result i32)
          (block (block (block (block (br_table 0 1 2 3 ${lowBits(3)}))
            (br $done ${i32(1)})) (br $done ${i32(2)})) (br $done ${i32(3)})) ${i32(4)})`,
    },
  },

  "wasm-table": {
    passes: 360,
    wasm: {
      fields: `(table $from ${LENGTH} i31ref) (table $to i64 ${LENGTH} ${LENGTH} i31ref)`,
      setUp: `(table.set $from ${I} (ref.i31 ${I}))`,
      term: `
        (table.set $to ${wide(I)} (table.get $from ${I}))
        (i31.get_u (table.get $to ${wide(I)}))`,
    },
  },

  // A signature of numbers is checked as an immediate.
  "wasm-call-indirect": {
    passes: 250,
    wasm: {
      fields: `(type $callee (func ${UNARY})) ${twoCallees("2 2")}`,
      term: `(call_indirect $callees (type $callee) ${I} ${lowBits(1)})`,
    },
  },

  "wasm-call-indirect-subtype": {
    passes: 210,
    wasm: {
      fields: `
        (type $parent (sub (func ${UNARY})))
        (type $callee (sub $parent (func ${UNARY})))
        ${twoCallees("2")}`,
      term: `(call_indirect $callees (type $callee) ${I} ${lowBits(1)})`,
    },
  },

  "wasm-tail-call": {
    passes: 240,
    wasm: {
      fields: `
        (type $callee (func ${UNARY})) ${twoCallees("2 2")}
        (func $dispatch (param $i i32) (result i32)
          (return_call_indirect $callees (type $callee) ${I} ${lowBits(1)}))`,
      term: `(call $dispatch ${I})`,
    },
  },

  "wasm-call-ref": {
    passes: 100,
    wasm: {
      fields: `
        (type $callee (func ${UNARY})) ${twoCallees("2 2")}
        (table $methods 2 2 (ref null $callee))
        (elem (table $methods) ${i32(0)} (ref $callee) (ref.func $even) (ref.func $odd))`,
      term: `(call_ref $callee ${I} (table.get $methods ${lowBits(1)}))`,
    },
  },

  "wasm-other-instance": {
    passes: 470,
    wasm: {
      imports: identityElsewhere,
      fields: `
        (import "host" "identity" (func $identity ${UNARY}))
        (table funcref (elem $identity))`,
      term: `(call $identity (call_indirect ${UNARY} ${I} ${i32(0)}))`,
    },
  },

  "wasm-to-js": {
    passes: 210,
    wasm: {
      imports: () => ({ identity: (x, unused) => unused ?? x }),
      fields: `(import "host" "identity" (func $identity ${UNARY}))`,
      term: `(call $identity ${I})`,
    },
  },

  "js-to-wasm": {
    passes: 870,
    input: identityElsewhere,
    loop({ identity }) {
      let sum = 0;
      for (let i = 0; i < LENGTH; i++) sum += identity(i);
      return sum;
    },
  },

  "js-to-wasm-reference": {
    passes: 490,
    input: () => ({
      objects: list(value => ({ value })),
      ...instantiate(`(func (export "same") (param externref) (result externref) (local.get 0))`),
    }),
    loop({ objects, same }) {
      let sum = 0;
      for (let i = 0; i < objects.length; i++) sum += same(objects[i]).value;
      return sum;
    },
  },

  "wasm-exception": {
    passes: 9,
    wasm: {
      fields: `
        (tag $other) (tag $rejected (param i32))
        (func $validate (param $i i32) (result i32)
          (if (i32.eqz ${lowBits(31)}) (then (throw $rejected ${I})))
          ${I})`,
      term: `
        (block $done (result i32)
          (block $never
            (br $done
              (try_table (result i32) (catch $other $never) (catch $rejected $done)
                (call $validate ${I}))))
          unreachable)`,
    },
  },

  "wasm-suspend": {
    passes: 20,
    wasm: {
      imports: () => ({ wait: new WebAssembly.Suspending(async x => x) }),
      wrap: loop => WebAssembly.promising(loop),
      fields: `(import "host" "wait" (func $wait ${UNARY}))`,
      term: `(if (result i32) ${lowBits(31)} (then ${I}) (else (call $wait ${I})))`,
    },
  },
});
