import { expect, test } from "vitest";
import { goldOf } from "./gold.ts";

test("a null is a label left out", () => {
  const row = { answer: null, answerable: false, evidence: null, page: null, kind: null };
  expect(goldOf(1, row, { question: "Who?" })).toMatchObject({ answerable: false, evidence: [], kind: null });
  expect(() => goldOf(1, { answer: null }, { question: "Who?" })).toThrow("no `answer`");
});
