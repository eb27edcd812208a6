// Converts two-byte Markdown to HTML with regular expressions, and counts its words.
const WORDS = ["привет", "данные", "κόσμος", "東京", "検索", "naïve", "Straße", "report", "서울", "שלום", "engine"];
const word = n => WORDS[n * 7 % WORDS.length];
const lines = [];
for (let s = 0; s < 60; s++) {
  lines.push(`${"#".repeat(1 + s % 3)} ${word(s)} ${word(s + 1)}`, "");
  lines.push(`${word(s + 2)} **${word(s + 3)}** — *${word(s + 4)}* & \`${word(s + 5)}\` 🙂`);
  lines.push(`[${word(s + 6)}](/${s}) ${word(s + 7)}… ${word(s + 8)}.`, "");
  lines.push(`- ${word(s)} **${word(s + 9)}**`, `- ${word(s + 10)}`, "", `> ${word(s + 11)}`, "");
}
const source = lines.join("\n");
function inline(text) {
  return text.replace(/&/g, "&amp;")
    .replace(/`([^`]+)`/g, "<code>$1</code>")
    .replace(/(\*{1,2})(.+?)\1/gu, (_, mark, body) => mark.length === 2 ? `<b>${body}</b>` : `<i>${body}</i>`)
    .replace(/\[([^\]]+)\]\(([^)]+)\)/g, (_, label, url) => `<a href="${url}">${label}</a>`);
}
function toHtml(markdown) {
  let html = "";
  for (const block of markdown.trim().split(/\n{2,}/)) {
    const heading = block.match(/^(#{1,6})\s+(.*)$/);
    if (heading) {
      const level = heading[1].length, slug = heading[2].toLowerCase().replace(/[^\p{L}]+/gu, "-");
      html += `<h${level} id="${slug}">${inline(heading[2])}</h${level}>\n`;
    } else if (block.startsWith("- ")) {
      html += "<ul>" + block.split("\n").map(line => `<li>${inline(line.slice(2))}</li>`).join("") + "</ul>\n";
    } else if (block.startsWith(">")) html += `<blockquote>${inline(block.substring(1).trim())}</blockquote>\n`;
    else html += `<p>${inline(block)}</p>\n`;
  }
  return html;
}
function countWords(text) {
  const counts = new Map();
  for (const [found] of text.matchAll(/\p{L}+/gu)) counts.set(found, (counts.get(found) || 0) + 1);
  return [...counts].sort(([a], [b]) => a < b ? -1 : 1).join(";");
}
const want = countWords(source);
let length = 0;
for (let round = 0; round < 80; round++) {
  const html = toHtml(source);
  if (countWords(html.replace(/<[^>]*>|&\w+;/g, " ")) !== want) throw new Error("words were lost");
  if (html.split("<b>").length !== 121) throw new Error("wrong number of bold spans");
  length += html.length;
}
console.log("characters", length);
