import Ajv from "ajv";
import { RECORDS, repeat } from "./common.mjs";

repeat(round => {
  const validate = new Ajv({ allErrors: true }).compile({
    type: "object",
    required: ["id", "name"],
    properties: {
      id: { type: "integer", minimum: round },
      name: { type: "string", pattern: "^name \\d+" },
      tags: { type: "array", items: { enum: ["red", "green", "blue"] }, uniqueItems: true },
    },
  });
  assertEq(RECORDS.filter(record => validate(record)).length, RECORDS.length - round);
});
