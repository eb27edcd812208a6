// The self-hosted class guard for shared buffers
// tiers: baseline ion
// upstream: holds

// Only assertions call this intrinsic, so no built-in leads to it.
const asSharedBuffer = getSelfHostedValue('GuardToSharedArrayBuffer');

function access(buffer) {
  return asSharedBuffer(buffer).byteLength & 1 ? 'odd' : 'even';
}

const buffer = new SharedArrayBuffer(13);

with({}) {}
for (let n = 0; n < 100; n++) {
  assertEq(access(buffer), 'odd');
}
