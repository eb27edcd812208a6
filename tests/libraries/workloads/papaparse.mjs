import Papa from "papaparse";
import { RECORDS, assertSame, repeat } from "./common.mjs";

const rows = RECORDS.map(({ tags, ...rest }) => ({ ...rest, tags: `"${tags}"` }));
repeat(() => {
  assertSame(Papa.parse(Papa.unparse(rows), { header: true, dynamicTyping: true }).data, rows);
});
