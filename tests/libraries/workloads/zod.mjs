import { z } from "zod";
import { RECORDS, repeat } from "./common.mjs";

repeat(round => {
  const schema = z.object({
    id: z.number().int().min(round),
    name: z.string().regex(/^name/),
    tags: z.array(z.enum(["red", "green", "blue"])),
  });
  const valid = RECORDS.filter(record => schema.safeParse(record).success);
  assertEq(valid.length, RECORDS.length - round);
});
