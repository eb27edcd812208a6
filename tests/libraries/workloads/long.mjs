// It multiplies and divides in wasm.
import Long from "long";
import { RECORDS, repeat } from "./common.mjs";

repeat(round => {
  for (const { id } of RECORDS) {
    const exact = (BigInt(id + 1) * 0x123456789abn) / BigInt(round + 3);
    const found = Long.fromString("123456789ab", false, 16).mul(id + 1).div(round + 3);
    assertEq(found.toString(), exact.toString());
  }
});
