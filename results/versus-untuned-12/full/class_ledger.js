const ROUNDS = 400;
// Accounts with private fields and BigInt money.
class Account {
  #balance = 0n; static count = 0;
  constructor(id) { this.id = id; Account.count++; }
  get balance() { return this.#balance; }
  #add(x) { this.#balance = BigInt.asIntN(96, this.#balance + x); }
  post(x) { this.#add(x - this.fee(x)); }
  fee() { return 0n; }
  static is(o) { return #balance in o; }
}
class Checking extends Account { fee(x) { return x < 0n ? 25n : super.fee(x); } }
class Savings extends Account { rate = 3n; post(x) { super.post(x + this.balance * this.rate / 10000n); } }
class Broker extends Checking { fee(x) { return super.fee(x) + (x & 0xffn); } }
function modpow(b, e, m) { let r = 1n; for (; e; e >>= 1n, b = b * b % m) if (e & 1n) r = r * b % m; return r; }
const kinds = [Account, Checking, Savings, Broker], all = Array.from({ length: 64 }, (_, i) => new kinds[i & 3](i)), log = new BigInt64Array(64);
let s = 1n, h = 0n;
function round(r) {
  for (let i = 0; i < 800; i++) {
    s = BigInt.asUintN(64, s * 6364136223846793005n + 1442695040888963407n);
    const a = all[Number(s >> 58n)];
    if (Account.is(a)) a.post((s >> 40n) - (a instanceof Checking ? 9000000n : 0n));
    log[a.id] ^= a.balance;
  }
  h = modpow(h + BigInt.asUintN(64, log[r & 63]), 65537n, (1n << 127n) - 1n);
}
for (let r = 0; r < ROUNDS; r++) round(r);
print("class_ledger", h.toString(16), Account.count);
