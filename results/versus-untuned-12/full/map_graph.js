const ROUNDS = 30;
// Breadth-first search over a package graph, with an LRU cache.
const N = 400, nodes = Array.from({ length: N }, (_, i) => ({ id: i, name: "pkg" + i })), deps = new Map(), meta = new WeakMap();
for (const n of nodes) { deps.set(n.name, new Set([1, 3, 7].map(k => nodes[(n.id * k + k * k) % N]))); meta.set(n, n.id % 13); }
const lru = new Map();
function cached(k) { let v = lru.get(k); if (v !== undefined) lru.delete(k); else { v = (k * k) % 1009; if (lru.size >= 64) lru.delete(lru.keys().next().value); } lru.set(k, v); return v; }
function bfs(s) {
  const dist = new Map([[s, 0]]), seen = new Set([s.id]);
  for (const [n, d] of dist) for (const m of deps.get(n.name)) if (!seen.has(m.id)) { seen.add(m.id); dist.set(m, d + 1); }
  let t = 0; dist.forEach((d, n) => { t += d * meta.get(n) + cached(n.id % 90); });
  return t;
}
let h = 0;
for (let r = 0; r < ROUNDS; r++) for (let k = 0; k < 3; k++) h = (h * 31 + bfs(nodes[(r * 3 + k) % N])) | 0;
print("map_graph", h);
