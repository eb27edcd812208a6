import { parse } from "acorn";
import { SOURCE, repeat } from "./common.mjs";

const blocks = SOURCE.split("function*").join("}{ function*").slice(2) + "}";
repeat(() => assertEq(parse(blocks, { ecmaVersion: "latest", locations: true }).body.length, 4));
