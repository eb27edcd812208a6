import { marked } from "marked";
import { RECORDS, SOURCE, repeat } from "./common.mjs";

const rows = RECORDS.map(({ id, name }) => `| *${id}* | [${name}](#${id}) \`x\` |`).join("\n");
const text = `# Title\n\n> - **one**\n> - two\n\n| a | b |\n|---|---|\n${rows}\n\n~~~${SOURCE}~~~`;
repeat(() => assertEq(marked.parse(text).split("<tr>").length, RECORDS.length + 2));
