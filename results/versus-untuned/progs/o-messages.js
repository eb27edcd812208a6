"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 280000;
// Old-style inheritance: 60 message types share one constructor; pooled objects are overwritten.
function Message(seq) { this.seq = seq; this.acked = false; this.retries = 0; this.topic = "t"; this.payload = null; this.cost = 0.5; }
Message.prototype.reset = function (seq, p) { this.seq = seq; this.acked = false; this.retries = 0; this.payload = p; this.cost = seq / 4; };
function define(k) { function Sub(seq) { Message.call(this, seq); for (let i = 0; i < k % 9; i++) this["f" + i] = i; } Sub.prototype = Object.create(Message.prototype); Sub.prototype.constructor = Sub; Sub.prototype.code = k; return Sub; }
const types = Array.from({length: 60}, (_, k) => define(k)), pools = types.map(() => []);
function deliver(m) { m.retries++; m.acked = true; if (m.seq % 11 === 0) m.warning = "slow"; return m.code + m.payload.n + m.retries; }
let got = 0, want = 0;
for (let i = 0; i < N; i++) { const k = rnd(60), m = pools[k].pop() || new types[k](i); m.reset(i, {n: i & 255}); got += deliver(m); want += k + (i & 255) + 1; if (i & 3) pools[k].push(m); }
check(got === want, "delivery"); console.log(got);
