// Inline caches for proxies and wrappers

function check(f, objects, expected) {
  with ({}) {}
  for (let n = 0; n < 150; n++) {
    assertEq(f(objects[n % objects.length], 'x'), expected);
  }
}

const trapped = new Proxy({}, {get: (target, key) => 1});
const forwarding = new Proxy({x: 1}, {});
const wrapper = newGlobal({sameZoneAs: this}).eval('({x: 1, object: {}})');
const farWrapper = newGlobal({newCompartment: true}).eval('({x: 1})');

check(o => o.x, [trapped], 1);
check((o, key) => o[key], [trapped], 1);
check(o => o.x, [forwarding], 1);
check((o, key) => o[key], [forwarding], 1);
check(o => o.x = 1, [forwarding], 1);
check(o => o.x, [wrapper], 1);
check(o => o.object, [wrapper], wrapper.object);

// With two kinds of receiver, Ion has a cache too.
check(o => o.x, [farWrapper, {x: 1}], 1);
