"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 40;
// Access logs through regular expressions and a small template.
const verbs = ["GET", "POST", "PUT"], re = /^(?<user>\w+) \[(\d\d):(\d\d)\] "(?<verb>[A-Z]+) (?<path>[^ ?"]+)(?:\?([^"]*))?" (?<bytes>\d+)$/; let want = 0;
const text = Array.from({length: 1000}, () => { const b = rnd(9999); want += b; return `u${rnd(50)} [${10 + rnd(14)}:${10 + rnd(50)}] "${verbs[rnd(3)]} /api/v${rnd(3)}/item-list/${rnd(500)}${rnd(2) ? "?a=1&b=<2>" : ""}" ${b}`; }).join("\n");
let h = 0;
for (let r = 0; r < N; r++) { let got = 0, html = "";
  for (const line of text.split("\n")) { const m = re.exec(line), g = m.groups; got += +g.bytes;
    html += "<li>{user} {verb} ".replace(/\{(\w+)\}/g, (_, k) => g[k].toLowerCase()) + g.path.replace(/\d+$/, ":id") + (m[6] ?? "").replace(/[&<>]/g, c => "&#" + c.charCodeAt(0) + ";") + "</li>"; }
  check(got === want, "bytes"); h = hash(html, h); }
console.log(h);
