import { expect, test } from "vitest";
import { questionOf } from "./questions.ts";

test.each([
  [{ choices: "yes, no, maybe" }, { choices: ["yes", "no", "maybe"] }],
  [{ choices: "Acme, Inc. | Other" }, { choices: ["Acme, Inc.", "Other"] }],
  [{ choices: '["a, b"]' }, { choices: ["a, b"] }],
  [{ where: "year=2024, party=Acme, Inc." }, { where: { year: "2024", party: "Acme, Inc." } }],
  [{ where: { year: 2024 } }, { where: { year: "2024" } }],
  [{ file: "a; b.pdf" }, { docs: ["a; b.pdf"] }],
  [{ docs: "a.pdf; b.pdf" }, { docs: ["a.pdf", "b.pdf"] }],
  [{ type: "Yes/No" }, { type: "boolean" }],
])("the cells %j mean %j", (values, meant) => {
  expect(questionOf({ row: 2, values: { question: "Why?", ...values } })).toEqual({
    row: 2,
    question: "Why?",
    ...meant,
  });
});
