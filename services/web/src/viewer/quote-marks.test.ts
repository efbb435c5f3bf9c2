import { expect, test } from "vitest";
import { quotedRows, quotedSpans } from "./quote-marks.ts";

test.each([
  ["The “ﬁnal” rent is 1,200 euros.", 'final" RENT is 1,200', ["ﬁnal” rent is 1,200"]],
  ["Rent is due monthly, and rent is final.", "due monthly … rent is", ["due monthly", "rent is"]],
  ["本期营业收入为120万元。", "收入为120万", ["收入为120万"]],
  ["The rent is 1,200.", "the rent is 900", []],
  ["The rent is 1,200.", "", []],
])("in %j, %j marks %j", (text, quote, marked) => {
  expect(quotedSpans(text, quote).map((span) => text.slice(...span))).toEqual(marked);
});

test("a quotation marks the rows that hold it, even without some of their cells", () => {
  expect(quotedRows(["2024 2025", "Lamps 10 12", "Service 3 12"], "Lamps | 12")).toEqual([1]);
});
