"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 200;
// A hand-written JSON parser, checked against the built-in one.
function parse(s) { let i = 0;
  function str() { const a = ++i; while (s[i] !== '"') i++; return s.slice(a, i++); }
  function val() { switch (s[i]) {
    case '"': return str();
    case "[": { const a = []; i++; while (s[i] !== "]") { a.push(val()); if (s[i] === ",") i++; } i++; return a; }
    case "{": { const o = {}; i++; while (s[i] !== "}") { const k = str(); i++; o[k] = val(); if (s[i] === ",") i++; } i++; return o; }
    case "t": i += 4; return true; case "f": i += 5; return false; case "n": i += 4; return null;
    default: { let n = 0, c; while ((c = s.charCodeAt(i)) >= 48 && c <= 57) { n = n * 10 + c - 48; i++; } return n; } } }
  return val(); }
const text = JSON.stringify(Array.from({length: 300}, (_, id) => ({id, name: "Zoë ☃ " + rnd(1e6), ok: !rnd(2), tags: ["a", "bb", null], geo: {x: rnd(999), y: rnd(999)}})));
let v; for (let r = 0; r < N; r++) v = parse(text);
check(JSON.stringify(v) === text, "round trip"); console.log(hash(text));
