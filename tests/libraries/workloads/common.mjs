export const SOURCE = `
function* walk(node, ...rest) { for (const child of node.children ?? []) yield* walk(child); }
class Queue { #items = []; push(item) { return this.#items.push({ ...item, at: 0x1f }); } }
const label = async (n = 2n) => \`item \${await n} \u00e9\u2603\`; // A comment.
switch (typeof label) { case "function": try { /a+(b|c)*/gu.test("abc"); } finally {} }
`.repeat(4);

export const RECORDS = Array.from({ length: 60 }, (_, id) => ({
  id,
  name: `name ${id * 7919} ${id % 9 ? "" : "\u03b1\u03b2"}`.trim(),
  score: id * 1.25 + 0.5,
  tags: ["red", "green", "blue"].slice(id % 4),
}));

export function assertSame(found, expected) {
  assertEq(JSON.stringify(found), JSON.stringify(expected));
}

// Often enough for the checker's thresholds to take a library through every tier.
export function repeat(work) {
  for (let round = 0; round < 12; round++) {
    work(round);
  }
}
