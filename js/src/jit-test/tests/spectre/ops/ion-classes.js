// The checks in classes, scopes and patterns

// Each row has the result, and then the arguments.
function check(f, ...rows) {
  with ({}) {}
  for (let n = 0; n < 100; n++) {
    const row = rows[n % rows.length];
    assertEq(f(row[1], row[2], row[3]), row[0]);
  }
}

class Base {
  constructor() {
    this.target = new.target;
  }
}
class Derived extends Base {
  constructor(result) {
    const init = () => super();
    init();
    this.result = result;
    return result;
  }
}
class Plain extends Base {
  constructor(x) {
    super(x ? 1 : 2);
  }
}
class Spread extends Base {}
const object = {};

check(result => new Derived(result) === object, [true, object], [false, undefined]);
check(x => new Plain(x).target, [Plain, true], [Plain, false]);
check(() => new Spread(1).target, [Spread]);
check(x => ({ get() { return super.valueOf; } }).get(), [object.valueOf]);
check(base => (class extends base {}).length, [0, Base], [0, null]);
check(x => { const {length} = x; return length; }, [1, 'a'], [0, []]);
check(x => { const [first] = x; return first; }, [1, new Set([1])]);
check(x => { const [first = 2] = x; return first; }, [1, [1]], [2, []]);
check(x => x?.y, [1, {y: 1}], [undefined, null]);
check(x => { debugger; return x; }, [1, 1]);

function makeReader() {
  const read = () => late;
  let late = 7;
  return read;
}
check(makeReader(), [7]);

let awaited = 0;
async function add(x) {
  awaited += await x;
}
check(x => (add(x), drainJobQueue(), awaited > 0), [true, 1]);
assertEq(awaited, 100);
