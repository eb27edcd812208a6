// A compiler pass: a generic visitor folds constants in syntax trees whose nodes have many shapes.
let seed = 3;
const random = n => (seed = seed * 48271 % 2147483647) % n;
const BINARY = { "+": (a, b) => a + b | 0, "-": (a, b) => a - b | 0, "*": Math.imul, "^": (a, b) => a ^ b };
const literal = value => ({ type: "Literal", value });
function generate(depth) {
  const sub = () => generate(depth - 1);
  let node;
  switch (depth === 0 ? random(2) : 2 + random(6)) {
    case 0: node = literal(random(9)); break;
    case 1: node = random(2) ? literal(random(99)) : { type: "Name", name: "xyz"[random(3)] }; break;
    case 2: node = { type: "Negate", argument: sub() }; break;
    case 3: node = { type: "Conditional", test: sub(), consequent: sub(), alternate: sub() }; break;
    case 4: node = { type: "Call", callee: random(2) ? "min" : "max", args: [sub(), sub()] }; break;
    case 5: node = { type: "Or", left: sub(), right: sub() }; break;
    default: node = { type: "Binary", operator: "+-*^"[random(4)], left: sub(), right: sub() };
  }
  if (random(3) === 0) node.line = random(500);
  if (random(5) === 0) node.comment = "note";
  if (random(4) === 0) node.parenthesized = true;
  return node;
}
function transform(node, visitor) {
  const copy = {};
  for (const key of Object.keys(node)) {
    const v = node[key];
    copy[key] = Array.isArray(v) ? v.map(c => transform(c, visitor)) : v?.type ? transform(v, visitor) : v;
  }
  return visitor[copy.type]?.(copy) ?? copy;
}
function evaluate(node, env) {
  switch (node.type) {
    case "Literal": return node.value;
    case "Name": return env[node.name];
    case "Negate": return -evaluate(node.argument, env) | 0;
    case "Conditional": return evaluate(evaluate(node.test, env) ? node.consequent : node.alternate, env);
    case "Call": return Math[node.callee](...node.args.map(arg => evaluate(arg, env)));
    case "Or": return evaluate(node.left, env) || evaluate(node.right, env);
    case "Binary": return BINARY[node.operator](evaluate(node.left, env), evaluate(node.right, env));
  }
}
const known = node => node.type === "Literal";
const folder = {
  Negate(node) { if (known(node.argument)) return literal(evaluate(node)); },
  Binary(node) { if (known(node.left) && known(node.right)) return literal(evaluate(node)); },
  Call(node) { if (node.args.every(known)) return literal(evaluate(node)); },
  Or({ left, right }) { if (known(left)) return left.value ? left : right; },
  Conditional({ test, consequent, alternate }) { if (known(test)) return test.value ? consequent : alternate; },
};
const trees = Array.from({ length: 50 }, () => generate(6));
let digest = 0;
for (let i = 0; i < 2000; i++) {
  const tree = trees[i % 50], env = { x: i, y: i % 7, z: -3 }, value = evaluate(transform(tree, folder), env);
  if (value !== evaluate(tree, env)) throw new Error("folding changed tree " + i);
  digest = digest * 31 + value | 0;
}
console.log("digest", digest);
