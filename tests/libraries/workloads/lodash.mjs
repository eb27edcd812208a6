import _ from "lodash";
import { RECORDS, assertSame, repeat } from "./common.mjs";

repeat(round => {
  const groups = _.groupBy(_.cloneDeep(RECORDS), record => record.tags.length);
  assertSame(_.sortBy(_.flatten(_.values(groups)), "id"), RECORDS);
  assertEq(_.uniqBy(RECORDS, record => _.camelCase(record.name)).length, RECORDS.length);
  assertEq(_.template("<%= a.b %>!")(_.merge({ a: { c: 1 } }, { a: { b: round } })), `${round}!`);
});
