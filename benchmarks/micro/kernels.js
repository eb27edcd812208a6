// The kernels of `specmonkey micro` that Ion compiles. It talks as main.c does.
//
// Usage: js kernels.js MARKER KERNEL...

const STEPS = 16;
const SIZE = 2 * STEPS;

const many = make => Array.from({ length: SIZE }, (_, i) => make(i));

function nodes() {
  const all = many(i => ({ next: null, weight: i, size: i }));
  all.forEach((node, i) => (node.next = all[(i + 1) % SIZE]));
  return all;
}

// A latency kernel's step makes `x` from `x`. A throughput kernel's step starts from the loop's
// counter, so it waits for no other step, and Ion can neither hoist it nor merge it with one.
const spread = k => `data[(turn & ${STEPS - 1}) + ${k}]`;
const indices = () => Int32Array.from(many(i => (i + 1) % SIZE));
const letters = () => many(i => String.fromCharCode((i + 1) % SIZE) + "-");

const KERNELS = {
  index_latency: { data: indices, start: "0", step: () => "x = data[x];" },
  index_throughput: { data: indices, start: "0", step: k => `x ^= data[(turn & 15) ^ ${k}];` },
  shape_latency: { data: nodes, start: "data[0]", step: () => "x = x.next;" },
  shape_throughput: { data: nodes, start: "0", step: k => `x ^= ${spread(k)}.weight;` },
  shape_twice_latency: {
    data: nodes,
    start: "data[0]",
    step: () => "other ^= x.weight; x = x.next;",
  },
  shape_twice_throughput: {
    data: nodes,
    start: "0",
    step: k => `{ const node = ${spread(k)}; x ^= node.weight ^ node.size; }`,
  },
  string_latency: { data: letters, start: "0", step: () => "x = data[x].charCodeAt(0);" },
  string_throughput: { data: letters, start: "0", step: k => `x ^= ${spread(k)}.charCodeAt(0);` },
  // Ion stores a double to a property or an element with no mask. It does box one for a parameter
  // that `arguments` may see, and for a variable that has held something else.
  value_latency: {
    data: () => 0.5,
    start: "(results.push(arguments), data)",
    step: () => "data = x; x = -data;",
  },
  value_throughput: {
    data: () => 0.5,
    start: "data",
    step: k => `kept${k} = x + turn + ${k + 1};`,
  },
};

const [marker, ...names] = scriptArgs;
const tell = message => print(marker + JSON.stringify(message));

// The function that it returns tells whether it ended in Ion.
function compile(name) {
  const { data, start, step } = KERNELS[name];
  const steps = Array.from({ length: STEPS }, (_, k) => step(k));
  const kept = steps.map((_, k) => `kept${k}`);
  const kernel = new Function(
    "turns",
    "data",
    "results",
    `let x = ${start}, other = 0, ${kept};
    for (let turn = 0; turn < turns; turn++) {
      ${steps.join("\n")}
    }
    results.push([x, other, ${kept}]);
    return inIon();`
  );
  const input = data();
  // A collection would move the data, and only in some processes.
  minorgc();
  const run = turns => {
    // Keeps Ion from inlining the kernel, and so from knowing its data.
    with ({}) {}
    return kernel(turns, input, []) === true;
  };
  for (let i = 0; i < 200; i++) {
    run(i % 4);
  }
  return run;
}

const compiled = Object.fromEntries(names.map(name => [name, compile(name)]));
tell({ steps: Object.fromEntries(names.map(name => [name, STEPS])) });
for (let line; (line = readline()); ) {
  const [name, turns] = line.split(" ");
  tell(compiled[name](turns | 0) ? {} : { failure: "did not run in Ion" });
}
