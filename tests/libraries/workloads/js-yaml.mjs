import { dump, load } from "js-yaml";
import { RECORDS, assertSame, repeat } from "./common.mjs";

repeat(() => assertSame(load(dump(RECORDS)), RECORDS));
