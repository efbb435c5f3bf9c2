import { expect, test } from "vitest";
import { measuresOf } from "./measures.ts";
import type { Result } from "./report.ts";

const result = (judged: boolean | null, rest = {}) =>
  ({
    ...{ judged, verdicts: { judge: { correct: judged, reason: "" } }, strict: false, refused: false },
    ...{ citations: [], search_recall: {}, usage: { input_tokens: 1, output_tokens: 1 }, ...rest },
  }) as unknown as Result;
const failed = result(false, { refused: null, error: { message: "No such document." } });

test("a failed question is wrong, but makes no score for a judge that marked nothing", () => {
  expect(measuresOf([result(true), failed]).judged_accuracy).toBe(1 / 2);
  expect(measuresOf([result(null), failed])).toMatchObject({
    judged_accuracy: null,
    unjudged: 1,
    judges: { judge: null },
  });
});
