import Decimal from "decimal.js";
import { repeat } from "./common.mjs";

Decimal.set({ precision: 60 });
repeat(round => {
  const number = new Decimal(round + 2);
  assertEq(number.sqrt().ln().times(2).exp().toDecimalPlaces(40).equals(number), true);
});
