"use strict";
let seed = 20261231;
function rnd(n) { seed = (Math.imul(seed, 1103515245) + 12345) | 0; return (seed >>> 8) % n; }
function check(ok, what) { if (!ok) throw new Error("self-check failed: " + what); }
function hash(s, h = 7) { for (let i = 0; i < s.length; i++) h = (Math.imul(h, 31) + s.charCodeAt(i)) | 0; return h; }
const N = 130;
// A virtual DOM: props by spread and Object.assign, patched onto 24 element classes.
class El { constructor(tag) { this.tag = tag; this.nodeType = 1; this.kids = []; this.attrs = {}; this.vnode = null; } }
const tags = "div span a p ul li img input button form label table tr td h1 h2 nav main svg path b i pre code".split(" ");
const classes = Object.fromEntries(tags.map(t => [t, class extends El { constructor() { super(t); this[t + "State"] = 0; } }]));
const names = "id className title href src role style hidden value width".split(" "), defaults = {dir: "ltr", lang: "en"};
function h(tag, props, ...kids) { return {tag, props: {...defaults, ...props}, kids}; }
function view(d, i, t) { const p = {}; p[names[i % 10]] = i; if ((i + t) % 3) p[names[i * 7 % 10]] = t; if (i & 4) Object.assign(p, {tabIndex: t & 1});
  return d ? h(tags[i % 24], p, view(d - 1, 3 * i + 1, t), view(d - 1, 3 * i + 2, t), view(d - 1, 3 * i + 3, t)) : h(tags[i % 24], p); }
let writes = 0;
function patch(el, v) { el ??= new classes[v.tag](); for (const k in el.attrs) if (!(k in v.props)) delete el.attrs[k];
  for (const k in v.props) if (el.attrs[k] !== v.props[k]) { el.attrs[k] = v.props[k]; writes++; }
  el.vnode = v; v.el = el; v.kids.forEach((c, i) => { el.kids[i] = patch(el.kids[i], c); }); return el; }
const same = (e, v) => Object.keys(e.attrs).length === Object.keys(v.props).length && Object.entries(v.props).every(([k, x]) => e.attrs[k] === x) && v.kids.every((c, i) => same(e.kids[i], c));
let root; for (let t = 0; t < N; t++) { const v = view(5, 0, t); root = patch(t % 5 ? root : null, v); if (t % 10 === 9) check(same(root, v), "patch"); }
console.log(writes);
