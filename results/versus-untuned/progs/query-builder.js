// An ORM-like query builder that filters, joins, sorts and projects sparse rows of many shapes.
const OPERATORS = { gt: (a, b) => a > b, lt: (a, b) => a < b, oneOf: (a, b) => b.includes(a), eq: (a, b) => a === b };
class Query {
  constructor(rows, steps = []) { this.rows = rows; this.steps = steps; }
  step(fn) { return new Query(this.rows, [...this.steps, fn]); }
  where(filter) {
    const tests = Object.entries(filter).flatMap(([column, rule]) =>
      Object.entries(rule).map(([op, value]) => row => OPERATORS[op](row[column], value)));
    return this.step(rows => rows.filter(row => tests.every(test => test(row))));
  }
  include(name, table, key) { return this.step(rows => rows.map(row => ({ ...row, [name]: table.get(row[key]) }))); }
  orderBy(column) { return this.step(rows => rows.toSorted((a, b) => a[column] - b[column] || a.id - b.id)); }
  select(...columns) {
    return this.step(rows => rows.map(row => Object.fromEntries(columns.filter(c => c in row).map(c => [c, row[c]]))));
  }
  all() { return this.steps.reduce((rows, step) => step(rows), this.rows); }
}
let seed = 11;
const random = n => (seed = seed * 48271 % 2147483647) % n;
const STATES = ["open", "paid", "shipped", "returned"];
const customers = new Map();
for (let id = 0; id < 80; id++) customers.set(id, { id, ...(id % 2 && { vat: "V" + id }), tier: id % 5 });
const orders = [];
for (let id = 0; id < 1200; id++) {
  const row = { id };
  for (const column of ["coupon", "note", "giftWrap", "carrier", "invoice"]) if (random(2)) row[column] = column + id;
  orders.push(Object.assign(row, { customerId: random(80), total: random(1000), state: STATES[random(4)] }));
}
let found = 0;
for (let round = 0; round < 140; round++) {
  const floor = round * 37 % 600, states = [STATES[round % 4], STATES[(round + 1) % 4]];
  const result = new Query(orders).where({ total: { gt: floor, lt: 950 }, state: { oneOf: states } })
    .include("customer", customers, "customerId").orderBy("total").select("id", "total", "coupon", "customer").all();
  let balance = 0, previous = 0;
  for (const { total, customer } of result) {
    if (total < previous) throw new Error("not sorted");
    balance += (previous = total) + customer.tier;
  }
  for (const o of orders) {
    if (o.total > floor && o.total < 950 && states.includes(o.state)) balance -= o.total + o.customerId % 5;
  }
  if (balance !== 0) throw new Error("wrong rows in round " + round);
  found += result.length;
}
console.log("rows", found);
