// An exchange's order book: matches limit orders in sorted price levels, with linked queues and BigInt cash.
class Side {
  constructor(sign) { this.sign = sign; this.levels = []; }
  get best() { return this.levels.at(-1); }
  add(order) {
    let low = 0, high = this.levels.length;
    while (low < high) {
      const middle = low + high >>> 1;
      if ((this.levels[middle].price - order.price) * this.sign < 0) low = middle + 1;
      else high = middle;
    }
    const level = this.levels[low];
    if (level?.price === order.price) level.tail = level.tail.next = order;
    else this.levels.splice(low, 0, { price: order.price, head: order, tail: order });
  }
  get volume() {
    let sum = 0;
    for (const level of this.levels) for (let order = level.head; order; order = order.next) sum += order.quantity;
    return sum;
  }
}
const bids = new Side(1), asks = new Side(-1);
const accounts = Array.from({ length: 64 }, (_, id) => ({ id, cash: 0n, shares: 0 }));
let traded = 0, submitted = 0, seed = 99;
function settle(buyer, seller, quantity, price) {
  const amount = BigInt(quantity * price);
  buyer.cash -= amount;
  seller.cash += amount;
  buyer.shares += quantity;
  seller.shares -= quantity;
  traded += quantity;
}
function submit(order, own, other) {
  for (let level; order.quantity && (level = other.best) && (order.price - level.price) * own.sign >= 0;) {
    const resting = level.head, quantity = Math.min(order.quantity, resting.quantity);
    if (own === bids) settle(order.account, resting.account, quantity, level.price);
    else settle(resting.account, order.account, quantity, level.price);
    order.quantity -= quantity;
    if ((resting.quantity -= quantity) === 0 && !(level.head = resting.next)) other.levels.pop();
  }
  if (order.quantity) own.add(order);
}
const random = n => (seed = Math.imul(seed, 1664525) + 1013904223 | 0, (seed >>> 8) % n);
for (let id = 0; id < 350000; id++) {
  const order = { id, account: accounts[random(64)], price: 980 + random(40), quantity: 1 + random(90), next: null };
  submitted += order.quantity;
  if (random(2)) submit(order, bids, asks);
  else submit(order, asks, bids);
}
if (submitted !== 2 * traded + bids.volume + asks.volume) throw new Error("shares were lost");
if (accounts.reduce((sum, a) => sum + a.cash, 0n) !== 0n) throw new Error("cash was lost");
if (bids.best.price >= asks.best.price) throw new Error("the book is crossed");
console.log("traded", traded, "first account", String(accounts[0].cash));
