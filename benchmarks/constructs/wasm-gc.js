// Wasm's structs, arrays and casts, as compilers of Java, Kotlin and Dart use them.

const CLASSES = `
  (type $base (sub (struct (field $value i32))))
  (type $left (sub $base (struct (field i32) (field i32))))
  (type $right (sub final $base (struct (field i32) (field i64))))`;
const LEFT = `(struct.new $left ${I} ${i32(0)})`;
const RIGHT = `(struct.new $right ${I} (i64.const 0))`;
const alternating = (type, odd, even) =>
  `(if (result ${type}) ${lowBits(1)} (then ${odd}) (else ${even}))`;

const ITEM = `(array.get $items (global.get $items) ${I})`;
const valueOf = object => `(struct.get $base $value ${object})`;

// A loop over an array of `type`, whose ITEM at $i is `item`.
const overItems = (type, item, { imported = "", fields = "", ...rest }) => ({
  fields: `${imported} ${CLASSES}
    (type $items (array (mut ${type})))
    (global $items (ref $items) (array.new_default $items ${i32(LENGTH)}))
    ${fields}`,
  setUp: `(array.set $items (global.get $items) ${I} ${item})`,
  ...rest,
});

// Rows of eight numbers, the last of which is $i once `write` has run.
const writingRows = write =>
  overItems("i32", I, {
    fields: `(global $row (mut (ref $items)) (array.new_default $items ${i32(8)}))`,
    term: `${write} (array.get $items (global.get $row) ${i32(7)})`,
  });

Object.assign(CONSTRUCTS, {
  "wasm-struct-chase": {
    passes: 1900,
    wasm: {
      fields: `
        (type $node (struct (field $value i32) (field $next (ref null $node))))
        (global $head (mut (ref null $node)) (ref.null $node))`,
      locals: "(local $node (ref null $node))",
      setUp: `(global.set $head (struct.new $node ${I} (global.get $head)))`,
      term: `
        (if (i32.eqz ${I}) (then (local.set $node (global.get $head))))
        (struct.get $node $value (local.get $node))
        (local.set $node (struct.get $node $next (local.get $node)))`,
    },
  },

  // New structs go into an old array.
  "wasm-struct-new": {
    passes: 140,
    wasm: overItems("(ref null $base)", LEFT, {
      term: `(array.set $items (global.get $items) ${I} ${LEFT}) ${valueOf(ITEM)}`,
    }),
  },

  "wasm-array": {
    passes: 4200,
    wasm: overItems("i32", I, {
      fields: `(global $copy (ref $items) (array.new_default $items ${i32(LENGTH)}))`,
      term: `(array.set $items (global.get $copy) ${I} ${ITEM}) ${ITEM}`,
    }),
  },

  "wasm-array-new": {
    passes: 200,
    wasm: writingRows(
      `(global.set $row (array.new $items ${I} (i32.add ${lowBits(3)} ${i32(8)})))`
    ),
  },

  "wasm-array-fill": {
    passes: 950,
    wasm: writingRows(`(array.fill $items (global.get $row) ${i32(0)} ${I} ${i32(8)})`),
  },

  "wasm-array-copy": {
    passes: 340,
    wasm: writingRows(
      `(array.copy $items $items (global.get $row) ${i32(7)} (global.get $items) ${I} ${i32(1)})`
    ),
  },

  "wasm-cast": {
    passes: 1900,
    wasm: overItems("anyref", RIGHT, { term: valueOf(`(ref.cast (ref $right) ${ITEM})`) }),
  },

  "wasm-cast-to-parent": {
    passes: 1800,
    wasm: overItems("anyref", alternating("anyref", LEFT, RIGHT), {
      term: valueOf(`(ref.cast (ref $base) ${ITEM})`),
    }),
  },

  // Small integers are not boxed.
  "wasm-branch-on-cast": {
    passes: 1500,
    wasm: overItems("anyref", alternating("anyref", LEFT, `(ref.i31 ${I})`), {
      term: `
        (block $done (result i32)
          ${valueOf(`
            (block $boxed (result (ref $base))
              (br $done (i31.get_u (ref.cast (ref i31)
                (br_on_cast $boxed anyref (ref $base) ${ITEM})))))`)})`,
    }),
  },

  // `instanceof` and then a cast, which Ion drops.
  "wasm-test-then-cast": {
    passes: 1900,
    wasm: overItems("(ref null $base)", alternating("(ref $base)", LEFT, RIGHT), {
      locals: "(local $item (ref null $base))",
      term: `
        (if (result i32) (ref.test (ref $left) (local.tee $item ${ITEM}))
          (then (struct.get $left 0 (ref.cast (ref $left) (local.get $item))))
          (else ${I}))`,
    }),
  },

  // A second use keeps Ion from fusing the test with its branch.
  "wasm-test-kept": {
    passes: 1500,
    expected: SUM + LENGTH / 2,
    wasm: overItems("(ref null $base)", alternating("(ref $base)", LEFT, RIGHT), {
      locals: "(local $item (ref null $base)) (local $isLeft i32)",
      term: `
        (i32.add
          (local.tee $isLeft (ref.test (ref $left) (local.tee $item ${ITEM})))
          (if (result i32) (local.get $isLeft)
            (then (struct.get $left 0 (ref.cast (ref $left) (local.get $item))))
            (else ${I})))`,
    }),
  },

  "wasm-is-null": {
    passes: 2900,
    wasm: overItems("(ref null $base)", alternating("(ref null $base)", LEFT, "(ref.null $base)"), {
      locals: "(local $item (ref null $base))",
      term: `
        (if (result i32) (ref.is_null (local.tee $item ${ITEM}))
          (then ${I})
          (else ${valueOf("(local.get $item)")}))`,
    }),
  },

  "wasm-js-string": {
    passes: 2900,
    wasm: overItems("externref", `(call $ofLength ${I})`, {
      imports: () => ({ ofLength: length => "x".repeat(length) }),
      imported: `
        (import "host" "ofLength" (func $ofLength (param i32) (result externref)))
        (import "wasm:js-string" "length" (func $length (param externref) (result i32)))`,
      term: `(call $length ${ITEM})`,
    }),
  },
});
