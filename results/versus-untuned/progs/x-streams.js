"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 140000;
// A generator pipeline, feeding async jobs.
function* range(n) { for (let i = 0; i < n; i++) yield i; }
function* map(s, f) { for (const x of s) yield f(x); }
function* filter(s, f) { for (const x of s) if (f(x)) yield x; }
function* batch(s, n) { let b = []; for (const x of s) { b.push(x); if (b.length === n) { yield b; b = []; } } if (b.length) yield b; }
async function store(b) { await null; if (b[0].id % 1001 === 0) try { throw new RangeError("retry"); } catch { await null; } return b.reduce((s, o) => s + o.cents, 0); }
(async () => { let got = 0, want = 0;
  for (const b of batch(filter(map(range(N), id => ({id, cents: id * 37 % 1000})), o => o.cents > 200), 16)) got += await store(b);
  for (let i = 0; i < N; i++) if (i * 37 % 1000 > 200) want += i * 37 % 1000;
  check(got === want, "sum"); console.log(got); })();
