// Load through a scripted proxy's trap
// tiers: baseline ion
// upstream: gap

function access(proxy) {
  return proxy.x & 1 ? 'odd' : 'even';
}

const proxy = new Proxy({}, {get: () => 13});

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(proxy), 'odd');
}
