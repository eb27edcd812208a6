import { deflate, inflate } from "pako";
import { RECORDS, assertSame, repeat } from "./common.mjs";

const bytes = Uint8Array.from(JSON.stringify(RECORDS), character => character.charCodeAt(0));
repeat(round => assertSame(inflate(deflate(bytes, { level: round % 10 })), bytes));
