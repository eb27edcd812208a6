// A small generator of static sites: front matter and Markdown in, pages and an index out.

import { load } from "js-yaml";
import _ from "lodash";
import { marked } from "marked";

const POSTS = 400;
const TAGS = ["engines", "security", "tools", "web"];

function source(id) {
  const rows = _.times(8, row => `| ${row} | [post ${id + row}](/${id + row}) | \`${id * row}\` |`);
  return `title: Post ${id}
tags: [${TAGS.slice(id % TAGS.length)}]
---
# Post ${id}

${"Some *stressed* and **strong** words, with a <b>tag</b>. ".repeat(6)}

> - one
> - two

| row | link | code |
|---|---|---|
${rows.join("\n")}
`;
}

const layout = _.template("<title><%- title %></title><main><%= html %></main>");
const posts = _.times(POSTS, id => {
  const [header, body] = source(id).split("\n---\n");
  const post = { ...load(header), html: marked.parse(body) };
  return { ...post, page: layout(post) };
});
const index = _.countBy(_.flatMap(posts, "tags"));

if (index.web !== POSTS || !posts.every(({ page }) => page.includes("<table>"))) {
  throw new Error("The site is wrong.");
}
