"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 80000;
// Express-like middleware hangs more and more fields on a request.
const stack = [
  q => { q.startedAt = q.n; q.traceId = q.n * 7; },
  q => { if (q.n % 2) { q.cookies = {sid: q.n}; q.signed = true; } },
  q => { q.path = q.url.slice(0, 4); q.query = null; q.host = "example"; },
  q => { if (q.n % 3 === 0) { q.body = [q.n]; q.length = 1; q.mime = "json"; } },
  q => { if (q.cookies) { q.session = q.cookies.sid; q.user = "ann"; q.roles = 3; } },
  q => { if (q.n % 5 === 0) { q.locale = "de"; q.zone = 1.5; } },
  q => { q.limit = 100; q.remaining = 99; q.reset = 60; q.ip = "local"; },
  q => { if (q.n % 7 === 0) { q.etag = "x"; q.fresh = false; q.maxAge = 5; q.vary = "a"; } },
  q => { q.route = q.path; q.params = q.n; q.status = 200; q.sent = 0; q.type = "text"; q.charset = "utf8"; },
  q => { if (!q.user) q.status = 401; q.sent += q.status; q.finished = true; q.elapsed = q.n - q.startedAt; }];
let total = 0; const recent = new Array(64).fill(null);
for (let n = 0; n < 2 * N; n++) { const q = {n, url: "/api/items"}; for (const m of stack) m(q); recent[n & 63] = q; total += q.sent + q.elapsed; }
check(total === N * 601, "statuses"); console.log(total, Object.keys(recent[5]).length);
