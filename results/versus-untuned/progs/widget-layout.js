// Layout of a widget tree whose classes of many shapes use getters, private fields, mixins and super.
class Widget {
  #margin;
  constructor(props) { Object.assign(this, props); this.#margin = props.gap ?? 0; this.x = this.y = 0; }
  get width() { return this.innerWidth + 2 * this.#margin; }
  get height() { return this.innerHeight + 2 * this.#margin; }
  set position({ x, y }) { this.x = x + this.#margin; this.y = y + this.#margin; }
  layout(x, y) { this.position = { x, y }; }
  visit(fn) { fn(this); }
}
class Label extends Widget { get innerWidth() { return this.text.length * 7; } get innerHeight() { return 14; } }
class Button extends Label { get innerWidth() { return super.innerWidth + 16; } }
class Checkbox extends Label { get innerWidth() { return super.innerWidth + (this.checked ? 20 : 18); } }
class Icon extends Widget { get innerWidth() { return this.size; } get innerHeight() { return this.size; } }
class Picture extends Icon { get innerHeight() { return Math.round(this.size * this.ratio); } }
class Box extends Widget { visit(fn) { super.visit(fn); for (const child of this.children) child.visit(fn); } }
class Row extends Box {
  get innerWidth() { return this.children.reduce((sum, c) => sum + c.width, 0); }
  get innerHeight() { return Math.max(...this.children.map(c => c.height)); }
  layout(x, y) { super.layout(x, y); x = this.x; for (const c of this.children) { c.layout(x, this.y); x += c.width; } }
}
class Column extends Box {
  get innerWidth() { return Math.max(...this.children.map(c => c.width)); }
  get innerHeight() { return this.children.reduce((sum, c) => sum + c.height, 0); }
  layout(x, y) {
    super.layout(x, y);
    y = this.y;
    for (const c of this.children) { c.layout(this.x, y); y += c.height; }
  }
}
const Shadowed = Base => class extends Base { get height() { return super.height + 3; } };
const LEAVES = [
  [Label, n => ({ text: "label " + n })], [Button, n => ({ text: "ok" + n, enabled: true })],
  [Checkbox, n => ({ checked: n % 2 === 0, text: "option" })], [Icon, n => ({ size: 16 + n % 16 })],
  [Picture, n => ({ src: n + ".png", size: 60, ratio: 0.75 })], [Shadowed(Button), n => ({ text: "buy", id: n })],
  [Shadowed(Icon), () => ({ size: 32, tint: "red" })],
];
let count = 0;
function build(depth) {
  const n = count++, common = { ...(n % 3 === 0 && { gap: 2 }), ...(n % 4 === 0 && { role: "item" }) };
  if (depth === 0) { const [Kind, props] = LEAVES[n % 7]; return new Kind({ ...common, ...props(n) }); }
  return new (depth % 2 ? Row : Column)({ ...common, children: Array.from({ length: 5 }, () => build(depth - 1)) });
}
const root = build(4);
let area = 0;
for (let frame = 0; frame < 120; frame++) {
  root.layout(frame, 0);
  let right = 0;
  root.visit(w => {
    if (w instanceof Box) return;
    right = Math.max(right, w.x + w.innerWidth);
    area += w.width * w.height;
  });
  const slack = frame + root.width - right;
  if (slack < 0 || slack > 10) throw new Error("leaves do not fill the root: " + slack);
}
console.log("widgets", count, "area", area);
