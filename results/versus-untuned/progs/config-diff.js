// Deep merge, diff and patch of nested settings of many shapes, with for-in, Object.keys and spread.
const isObject = v => v !== null && typeof v === "object" && !Array.isArray(v);
const KEYS = "host port retries timeout cache tls proxy log level path user region pool limit mode tags".split(" ");
let seed = 5;
const random = n => (seed = seed * 16807 % 2147483647) % n;
function settings(depth) {
  const out = {};
  for (let n = 3 + random(4); n > 0; n--) {
    const key = KEYS[random(KEYS.length)];
    out[key] = depth > 0 && random(2) ? settings(depth - 1) : [random(9000), "v" + random(20), true, null][random(4)];
  }
  return out;
}
function merge(base, over) {
  const out = { ...base };
  for (const key in over) {
    out[key] = isObject(base[key]) && isObject(over[key]) ? merge(base[key], over[key]) : over[key];
  }
  return out;
}
function diff(a, b, path = [], ops = []) {
  for (const key of Object.keys(a)) if (!Object.hasOwn(b, key)) ops.push({ op: "remove", path: [...path, key] });
  for (const [key, value] of Object.entries(b)) {
    if (isObject(value) && isObject(a[key])) diff(a[key], value, [...path, key], ops);
    else if (value !== a[key]) ops.push({ op: "set", value, path: [...path, key] });
  }
  return ops;
}
function patch(node, change, depth = 0) {
  const key = change.path[depth];
  if (depth < change.path.length - 1) return { ...node, [key]: patch(node[key], change, depth + 1) };
  if (change.op === "set") return { ...node, [key]: change.value };
  const { [key]: removed, ...rest } = node;
  return rest;
}
function equal(a, b) {
  if (!isObject(a) || !isObject(b)) return a === b;
  for (const key in a) if (!equal(a[key], b[key])) return false;
  return Object.keys(a).length === Object.keys(b).length;
}
const layers = Array.from({ length: 40 }, () => settings(3));
let changes = 0;
for (let i = 0; i < 3000; i++) {
  const defaults = layers[i % 5], before = merge(defaults, layers[random(40)]);
  const after = merge(defaults, layers[random(40)]), ops = diff(before, after);
  if (!equal(ops.reduce((state, op) => patch(state, op), before), after)) throw new Error("bad patch " + i);
  changes += ops.length;
}
console.log("changes", changes);
