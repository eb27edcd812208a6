const ROUNDS = 90;
// A lazy pipeline and a job queue.
function* source(n, s) { for (let i = 0; i < n; i++) yield s = (s * 75 + 74) % 65537; }
function* filter(it, f) { for (const x of it) if (f(x)) yield x; }
function* chunk(it, k) { let b = []; try { for (const x of it) { b.push(x); if (b.length == k) { yield b; b = []; } } } finally { h ^= b.length; } }
function* walk(t) { if (t) { yield* walk(t.l); yield t.v; yield* walk(t.r); } }
function* sloppy(a, b) { a = a + 1; yield arguments[0]; arguments[1] = 4; yield b | 0; }
const tree = (d, v) => d ? { l: tree(d - 1, 2 * v), v, r: tree(d - 1, 2 * v + 1) } : null;
let h = 0;
async function job(x) { const y = await x; if (y % 37 == 0) throw y; return y * 3; }
async function* feed(n) { for (let i = 0; i < n; i++) yield i; }
async function main() {
  const t = tree(6, 1);
  for (let r = 0; r < ROUNDS; r++) {
    for (const c of chunk(filter(source(1000, r), x => x % 3), 5)) { h = (h * 31 + c[0] + c[4]) | 0; if (c[0] % 401 == 0) break; }
    for (const v of walk(t)) h = (h * 3 + v) | 0;
    for (let i = 0; i < 40; i++) for (const v of i & 1 ? sloppy(i) : sloppy(i, r, 1)) h = (h + v) | 0;
    for await (const x of feed(100)) { try { const v = await job(x + r); h = (h + v) | 0; } catch (e) { h ^= e; } }
  }
  print("gen_async", h);
}
main();
