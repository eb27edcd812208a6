// A Mustache-like template engine, compiled to closures and rendered over contexts of many shapes.
const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const escapeHtml = s => String(s).replace(/[&<>"]/g, c => ESCAPES[c]);
function lookup(stack, path) {
  for (let i = stack.length - 1; i >= 0; i--) {
    const scope = stack[i];
    if (typeof scope === "object" && path[0] in scope) return path.reduce((v, key) => v?.[key], scope);
  }
}
function compile(source) {
  const tokens = source.split(/\{\{(.*?)\}\}/);
  let at = 0;
  return (function block() {
    const parts = [];
    while (at < tokens.length) {
      const isText = at % 2 === 0, token = tokens[at++];
      if (isText) { parts.push(() => token); continue; }
      if (token[0] === "/") break;
      const path = token.replace(/^#/, "").split(".");
      if (token[0] !== "#") { parts.push(stack => escapeHtml(lookup(stack, path) ?? "")); continue; }
      const body = block();
      parts.push(stack => {
        const value = lookup(stack, path);
        if (Array.isArray(value)) return value.map(item => body([...stack, item])).join("");
        return value ? body([...stack, value]) : "";
      });
    }
    return stack => parts.map(part => part(stack)).join("");
  })();
}
const EXTRAS = ["colour", "weight", "isbn", "size", "brand", "stock", "rating"];
function product(n) {
  const item = {};
  EXTRAS.forEach((key, bit) => { if (n >> bit & 1) item[key] = key + n; });
  item.name = `Item <${n}>`;
  item.price = { amount: n * 3 };
  if (n % 3 === 0) item.sale = { percent: n % 50 };
  return item;
}
const render = compile("<h1>{{shop.title}}</h1>{{#items}}<li>{{name}}: {{price.amount}} {{currency}}" +
  "{{#sale}} -{{percent}}%{{/sale}} {{brand}}</li>{{/items}}");
const pages = Array.from({ length: 12 }, (_, p) => {
  const items = Array.from({ length: 20 }, (_, i) => product(p * 20 + i));
  const rows = items.map(it => `<li>${escapeHtml(it.name)}: ${it.price.amount} EUR` +
    `${it.sale ? ` -${it.sale.percent}%` : ""} ${it.brand || ""}</li>`);
  const context = { shop: { title: "Tom & Co" }, currency: "EUR", items };
  return { context, want: "<h1>Tom &amp; Co</h1>" + rows.join("") };
});
let bytes = 0;
for (let i = 0; i < 1500; i++) {
  const { context, want } = pages[i % pages.length], html = render([context]);
  if (html !== want) throw new Error("wrong page: " + html);
  bytes += html.length;
}
console.log("rendered", bytes);
