// Inline caches for properties by name, by key and in a scope

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

const symbol = Symbol();

function withSlots(count) {
  const object = {};
  for (let i = 0; i < count; i++) {
    object['p' + i] = i;
  }
  return object;
}

check((o, key) => o[key], [{[symbol]: 1}, symbol], 1);
check((o, key) => o[key], [{one: 1}, 'one'], 1);
check((o, key) => o[key], [{true: 1}, true], 1);
check((o, key) => o[key], [{null: 1}, null], 1);
check(o => o.p0 = 1, [{p0: 0}], 1);
check(o => o.p19 = 1, [withSlots(20)], 1);
check(() => (function() {}).prototype !== undefined, [], true);
check(p => { const f = function() {}; f.prototype = p; return f.prototype; }, [Math], Math);

// A function's length and name are computed until they are first looked up.
function describe() {
  const two = function two(a, b) {};
  two();
  return two.length + two.name;
}
check(describe, [], '2two');

function grow() {
  const o = {};
  o.a = o.b = o.c = o.d = o.e = o.f = o.g = o.h = o.i = o.j = o.k = o.l = 1;
  return o.a;
}
check(grow, [], 1);

// A method that is constant, in a fixed and in a dynamic slot of its holder.
check(() => Math.PI > 3 && typeof Math.hypot, [], 'function');
const Methods = Object.setPrototypeOf({}, {method: grow});
check(o => o.method, [Methods], grow);

var changing = 0;
changing = 1;
check(() => changing, [], 1);

{
  let outer = 1;
  check(o => { with (o) { return outer; } }, [{}], 1);
  check(eval('(function() { eval("var inner"); return outer; })'), [], 1);
}
