// |jit-test| --setpref=spectre.object_mitigations=true; --no-threads

// Ion compiles this for an entry in the inner loop, and finds that nothing else reaches that loop.
// The object of the outer loop's last guard then exists on that entry's path alone.

with({}) {}

let calls = 0;

function opaque() {
  with({}) {}
}

function teachTypes() {
  with({}) {}
  if (calls++ === 0) {
    run({value: 'text'}, 30);
    run({value: 1}, 1);
    run({value: 1}, 1);
  }
}

function run(holder, turns) {
  const counter = {x: 0, y: 1};
  for (;;) {
    if (typeof (holder.value + holder.value) === 'number') {
      return counter.x;
    }
    for (let i = 0; i < turns; i++) {
      teachTypes(counter);
    }
    holder.value = 1;
    opaque();
    counter.x = counter.x + 1;
  }
}

assertEq(run({value: 'text'}, 5000), 1);
for (let i = 0; i < 3000; i++) {
  assertEq(run({value: 1}, 1), 0);
}
