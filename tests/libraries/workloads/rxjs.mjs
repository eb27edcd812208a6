import { count, distinct, filter, from, groupBy, mergeMap, reduce } from "rxjs";
import { RECORDS, repeat } from "./common.mjs";

repeat(round => {
  let total;
  from(RECORDS)
    .pipe(
      filter(record => record.id >= round),
      distinct(record => record.name),
      groupBy(record => record.tags.join()),
      mergeMap(group => group.pipe(count())),
      reduce((sum, size) => sum + size, 0)
    )
    .subscribe(sum => (total = sum));
  assertEq(total, RECORDS.length - round);
});
