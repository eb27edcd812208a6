"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 1700;
// A database driver: rows filled by column name for 30 tables, updated, projected and summed.
const words = "id name email city zip price qty tax created updated owner status score rank lat lon note tag sku size color weight due paid".split(" ");
const tables = Array.from({length: 30}, () => [...new Set(Array.from({length: 5 + rnd(18)}, () => words[rnd(words.length)]))]);
function toRow(cols, vals) { const o = {}; for (let i = 0; i < cols.length; i++) o[cols[i]] = vals[i]; return o; }
let total = 0;
for (let r = 0; r < N; r++) { const cols = tables[r % 30], rows = []; let want = 0, got = 0;
  for (let i = 0; i < 100; i++) rows.push(toRow(cols, cols.map(() => { const v = rnd(100); want += v; return v; })));
  for (const row of rows) { row[cols[rnd(cols.length)]] += 5; want += 5; row.version = 0; }
  for (const row of rows) for (const c in row) got += row[c];
  check(got === want, "sum"); total += got; }
console.log(total);
