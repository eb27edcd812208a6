// Shortest routes on a road graph held in Map and Set, by Dijkstra's algorithm with a binary heap.
class Heap {
  constructor(compare) { this.items = []; this.compare = compare; }
  push(item) {
    const a = this.items;
    for (let i = a.push(item) - 1; i > 0 && this.compare(a[i], a[i - 1 >> 1]) < 0; i = i - 1 >> 1) {
      [a[i], a[i - 1 >> 1]] = [a[i - 1 >> 1], a[i]];
    }
  }
  pop() {
    const a = this.items, top = a[0], last = a.pop();
    if (a.length === 0) return top;
    let i = 0;
    for (let child = 1; child < a.length; i = child, child = 2 * i + 1) {
      if (child + 1 < a.length && this.compare(a[child + 1], a[child]) < 0) child++;
      if (this.compare(last, a[child]) <= 0) break;
      a[i] = a[child];
    }
    a[i] = last;
    return top;
  }
}
const roads = new Map(), SIDE = 40, stop = (x, y) => `stop-${x}-${y}`;
function connect(a, b, minutes) {
  for (const [from, to] of [[a, b], [b, a]]) {
    if (!roads.has(from)) roads.set(from, new Map());
    roads.get(from).set(to, minutes);
  }
}
for (let x = 0; x < SIDE; x++) {
  for (let y = 0; y < SIDE; y++) {
    if (x) connect(stop(x, y), stop(x - 1, y), 1 + (x * 31 + y * 17) % 9);
    if (y) connect(stop(x, y), stop(x, y - 1), 1 + (x * 13 + y * 29) % 7);
  }
}
function distancesFrom(start) {
  const best = new Map([[start, 0]]), done = new Set(), queue = new Heap((a, b) => a.cost - b.cost);
  queue.push({ node: start, cost: 0 });
  while (queue.items.length) {
    const { node, cost } = queue.pop();
    if (done.has(node)) continue;
    done.add(node);
    for (const [next, minutes] of roads.get(node)) {
      if (cost + minutes >= (best.get(next) ?? Infinity)) continue;
      best.set(next, cost + minutes);
      queue.push({ node: next, cost: cost + minutes });
    }
  }
  return best;
}
const depot = distancesFrom(stop(0, 0));
let total = 0;
for (let trip = 0; trip < 70; trip++) {
  const start = stop(trip * 7 % SIDE, trip * 11 % 37), best = distancesFrom(start);
  if (best.size !== SIDE * SIDE || best.get(stop(0, 0)) !== depot.get(start)) throw new Error("bad route " + start);
  best.forEach(minutes => { total += minutes; });
}
console.log("minutes", total);
