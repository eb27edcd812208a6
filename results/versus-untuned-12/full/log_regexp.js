const ROUNDS = 240;
// Parses an access log and renders a summary.
const verbs = ["GET", "POST", "PUT"], names = ["index", "café", "данные", "cart_item", "a-b-c"];
const line = i => `u${i % 23} [${10 + i % 18}/Mar/2024] "${verbs[i % 3]} /shop/${names[i % 5]}?id=${i * 7}&q=x${i % 11}" ${200 + i % 4 * 100} ${i * 13 % 5000}`;
const RE = /^(?<user>\w+) \[(\d+)\/(\w{3})\/\d{4}\] "([A-Z]+) ([^?"]+)\?([^"]*)" (\d{3}) (\d+)$/u;
let h = 0;
function hash(s) { for (let i = 0; i < s.length; i++) h = (h * 31 + s.charCodeAt(i)) | 0; }
function round(r) {
  let out = "";
  for (let i = 0; i < 150; i++) {
    const m = RE.exec(line(i + r));
    const path = m[5].replace(/[-_](\w)/g, (_, c) => c.toUpperCase());
    for (const kv of m[6].split("&")) out += kv.slice(kv.indexOf("=") + 1).padStart(5, "0");
    if (/(\d)\1/.test(m[8]) || path.endsWith("é")) out += m.groups.user;
    out += m[4].toLowerCase() + path.substring(6) + path[path.length - 1] + "\n";
  }
  hash(out.trim());
}
for (let r = 0; r < ROUNDS; r++) round(r);
print("log_regexp", h);
