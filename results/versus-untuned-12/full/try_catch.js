const ROUNDS = 170;
// A stack calculator that reports bad programs by exceptions.
class CalcError extends Error { constructor(c) { super("calc"); this.code = c; } }
const UNDER = { code: 1 };
let closed = 0, h = 0, seed = 1;
const rnd = () => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 1) >>> 8;
function pop(s) { if (!s.length) throw UNDER; return s.pop(); }
function run(p) {
  const s = [1, 2, 3, 4];
  for (const op of p) {
    try {
      switch (op & 7) {
        case 0: s.push((pop(s) + pop(s)) | 0); break;
        case 1: s.push(Math.imul(pop(s), pop(s))); break;
        case 2: { const d = pop(s); if (!d) throw new CalcError(2); s.push((pop(s) / d) | 0); break; }
        case 3: if (op % 101 == 0) throw op; s.push(-pop(s) | 0); break;
        default: s.push(op & 1023);
      }
    } catch (e) { if (typeof e != "number") throw e; s.push(e); } finally { closed++; }
  }
  return pop(s);
}
const progs = Array.from({ length: 100 }, () => Array.from({ length: 60 }, rnd));
for (let r = 0; r < ROUNDS; r++) for (const p of progs) { try { h = (h * 31 + run(p)) | 0; } catch (e) { h ^= e.code + r; } }
print("try_catch", h, closed);
