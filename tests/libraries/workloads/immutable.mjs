import { OrderedMap, Range, fromJS } from "immutable";
import { RECORDS, assertSame, repeat } from "./common.mjs";

repeat(round => {
  const byName = OrderedMap(fromJS(RECORDS).map(record => [record.get("name"), record]));
  assertSame(byName.sortBy(record => -record.get("id")).toList().reverse().toJS(), RECORDS);
  assertEq(Range(0, 300).toSet().subtract(Range(0, round)).size, 300 - round);
});
