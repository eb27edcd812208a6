import highlighter from "highlight.js/lib/core";
import javascript from "highlight.js/lib/languages/javascript";
import { SOURCE, repeat } from "./common.mjs";

highlighter.registerLanguage("js", javascript);
repeat(() => {
  const { value } = highlighter.highlight(SOURCE, { language: "js" });
  assertEq(value.split('"hljs-comment"').length, 5);
});
