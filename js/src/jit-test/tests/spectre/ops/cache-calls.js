// Inline caches for calls of each kind of callee

function check(f, args, expected) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    assertEq(f(args[0], args[1], args[2]), expected);
  }
}

function add(a, b) { return a + b; }
function Point(x) { this.x = x; }
function Bare(x) { this.x = x; }
Bare.prototype = null;

check(f => f(1, 2), [add], 3);
check(f => f.call(null, 1, 2), [add], 3);
check((f, a) => f.apply(null, a), [add, [1, 2]], 3);
check(f => new f(1).x, [Point], 1);
check(f => new f(1).x, [Bare], 1);
check(f => new f().x, [Point.bind(null, 1)], 1);
check(f => new f().length, [Array.bind(null, 1)], 1);
check(f => new f('x').flags, [RegExp.bind(null)], '');
check(f => f(2), [new Proxy(add.bind(null, 1), {})], 3);
check(f => f.bind(null, 1)(2), [add], 3);
check(f => f(5), [Math.max.bind(null, 1, 2, 3, 4)], 5);
check(() => Object.keys(new Object()).length, [], 0);

// Many callees make a call generic.
const scripts = Array.from({length: 12}, (_, i) => Function(`this.x = ${i}`));
const natives = [Object, Array, Map, Set, WeakMap, WeakSet, Error, TypeError, RangeError];

check(fs => fs.every(f => new f().x >= 0), [scripts], true);
check(fs => fs.every(f => f.call({}) === undefined), [scripts], true);
check(fs => fs.every(f => new f() instanceof f), [natives], true);

const wasm = new WebAssembly.Instance(new WebAssembly.Module(wasmTextToBinary(`
  (module (func (export "same") (param i32) (result i32) local.get 0))`)));
check(f => f(7), [wasm.exports.same], 7);
