import { expect, test } from "vitest";
import { goldOf } from "../gold.ts";
import { isCheckable, isStrictlyRight, type Said, saidIn } from "./check.ts";

const gold = (answer: string, asked = {}) => goldOf(1, { answer }, { question: "What is it?", ...asked });
const passes = (right: string, answer: string, asked = {}, value: Said["value"] = null) =>
  isStrictlyRight(gold(right, asked), saidIn({ outcome: "unsupported", answer, value }));

test.each([
  ["$1577.00", "It was $1,577 million."],
  ["$382.00", "381.6"],
  ["0.4%", "It grew by 0.42 percent."],
  ["0.66", "The ratio is 66%."],
  ["16.5%", "0.165"],
  ["$13.2 billion", "US$13,200 million"],
  ["24.26", "About 24.3 times"],
  ["-3.7", "It was (3.7)."],
  ["-3.7%", "It fell by 3.7%."],
  ["3", "There are three."],
  ["37.08万元", "采购金额为370,800元。"],
  ["Yes", "**Yes**, it is."],
  ["No.", "Answer: no"],
  ["the Zoom platform", "On Zoom Platform."],
  ["新加坡", "常和新加坡比較。"],
  ["['Fact Checker', \"Women's Day\"]", "Women’s day and the fact-checker"],
  ["['64.3', '62.4']", "62.4 and 64.30"],
  ["BLEU; ROUGE", "They use ROUGE and BLEU."],
  ["514-312-0292", "Call (514) 312-0292."],
  ["-3.7", "It was –3.7."],
  ["45", "Within forty-five days."],
  ["2019", "In FY2019."],
  ["15000", "A year of rent.\nVALUE: 15000"],
  ["2", "2. The syllabus names both."],
  ["1,200 euros", "It is €1,200."],
  ["US$1.2 million", "$1,200,000"],
  ["人民币 47295.60 万元", "共47,295.6万元。"],
  ["Class A", "The class A shares."],
  ["[2019, 2020]", "In 2019 and 2020."],
  ["214", "Two hundred and fourteen."],
  ["1500", "One thousand five hundred."],
  ["12,5%", "It was 12.5%."],
  ["1234.5", "Es sind 1.234,50 Euro."],
  ["BBB-", "It is rated BBB–."],
  ["6/30/2028", "On 30th June 2028."],
  ["2028-06-30", "到期日为2028年6月30日。"],
  ["Not answerable", "NOT FOUND. The syllabus does not say."],
])("%s is found in %s", (right, answer) => expect(passes(right, answer)).toBe(true));

test.each([
  ["$1577.00", "It was $1,578 million."],
  ["2.00", "2.4"],
  ["0", "37%"],
  ["3", "From 3:30 on."],
  ["3%", "Each of the 3 quizzes counts 5%."],
  ["-3", "It grew by 3%."],
  ["24.26", "24"],
  ["2019", "In 2020."],
  ["$13.2 billion", "$13.2 million"],
  ["3.7", "-3.7"],
  ["-3.7%", "It grew by 3.7%."],
  ["3", "See page 3, or Table 3: there are 13."],
  ["4", "It is 7 [d1:4:0]."],
  ["Zoom", 'In person [d1:4:0 "lectures via Zoom"].'],
  ["Yes", "No. Yes is what it said last year."],
  ["No", "Nobody knows."],
  ["No", "NOT FOUND"],
  ["art", "It is a part."],
  ["C++", "It is written in C."],
  ["BLEU; ROUGE", "They use BLEU."],
  ["Zoom", "NOT FOUND, though Zoom is named."],
  ["Zoom", "The model gave no answer. These passages match: lectures via Zoom"],
  ["3.7", "It was –3.7."],
  ["-3", "The breakdown shows 3."],
  ["5", "There are twenty-five."],
  ["2", "Two hundred."],
  ["2", "There are 3:\n1. Quiz\n2. Essay\n3. Exam"],
  ["4", "It is 7 (d1:4:0)."],
  ["Class A", "The Class B shares."],
  ['["Oslo", 2020]', "In Oslo."],
  ["200", "Two hundred and fourteen."],
  ["BBB-", "It is rated BBB+."],
  ["AA", "It is rated AA-."],
  ["30 June 2028", "On June 3, 2028."],
  ["Not answerable", "It is on Monday."],
])("%s is not found in %s", (right, answer) => expect(passes(right, answer)).toBe(false));

test("a bare gold number has the scale that the question asks for", () => {
  const asked = { question: "What was capex, in USD millions?" };
  expect(passes("$1577.00", "$1.58 billion", asked)).toBe(true);
  expect(passes("$1577.00", "$1,577 billion", asked)).toBe(false);
});

test("a bare answer has the scale that was asked for", () => {
  const asked = { type: "number", unit: "USD millions" };
  expect(passes("$1.577 billion", "See the value.", asked, 1577)).toBe(true);
  expect(passes("$1.577 billion", "See the value.", asked, 157.7)).toBe(false);
});

test("a page's number is the answer where a page is asked for", () => {
  expect(passes("14", "On page 14 [d1:4:0].", { question: "On which page is the map?" })).toBe(true);
  expect(passes("14", "Two, on page 14.", { question: "How many maps are there?" })).toBe(false);
});

test("a choice that begins with no is not the choice No", () => {
  const asked = { type: "choice", choices: ["Yes", "No", "No opinion"] };
  expect(passes("No", "They abstain.", asked, "No opinion")).toBe(false);
  expect(passes("No", "They object.", asked, "No")).toBe(true);
});

test.each([
  ["30 days", 30, 60, { unit: "days" }],
  ["thirty (30) days", 30, 60, { unit: "days" }],
  ["$48,200,000", 48.2, 482, { unit: "USD millions" }],
  ["$48.2 million", 48_200_000, 48.2, { unit: "USD" }],
  ["-$1.5 billion", -1500, 1500, { unit: "USD millions" }],
  ["5,784", 5784, 5.784, { unit: "USD thousands" }],
  ["6/30/2028", "2028-06-30", "2028-06-03", { type: "date" }],
  ["June 30, 2028", "2028-06-30", "2029-06-30", { type: "date" }],
  ["A", "A", "A-", { choices: ["A+", "A", "A-"] }],
  ["<5%", "<5%", ">5%", { choices: ["<5%", ">5%"] }],
  ["a, c", ["A", "C"], ["C"], { type: "list", choices: ["A", "B", "C"] }],
  ["Red|blue", ["blue", "red"], ["red"], { type: "list", choices: ["red", "green", "blue"] }],
])("the gold %s is the value %j, and not %j", (answer, right, wrong, asked) => {
  expect([right, wrong].map((value) => passes(answer, "See the value.", asked, value))).toEqual([true, false]);
});

test("a gold answer that no choice could meet is refused", () => {
  expect(() => gold("purple", { choices: ["red", "blue"] })).toThrow("not among its choices");
  expect(gold("Not answerable", { choices: ["red", "blue"] }).answerable).toBe(false);
});

test("a gold date that names no day is looked for in the words", () => {
  expect(passes("May 2021", "It ends in May 2021.", { type: "date" }, "2021-05-31")).toBe(true);
  expect(passes("May 2021", "It ends in June 2021.", { type: "date" }, "2021-06-30")).toBe(false);
});

test("a gold date is the same day, however it is written", () => {
  expect(passes("8 May 2021", "It ends on 8 May 2021.", { type: "date" }, "2021-05-08")).toBe(true);
  expect(passes("2021-05-08", "It ends on 8 May 2021.", { type: "date" }, "2021-05-08")).toBe(true);
  expect(passes("8 May 2021", "It ends on 9 May 2021.", { type: "date" }, "2021-05-09")).toBe(false);
});

test("a typed value decides, whatever the prose says", () => {
  expect(passes("12", "It rose from 12 to 15.", { type: "number" }, 15)).toBe(false);
  expect(passes("Yes", "It does renew.", { type: "boolean" }, true)).toBe(true);
});

test("exactly the right choices must be named", () => {
  const asked = { type: "choice", choices: ["renewable", "not renewable"] };
  expect(passes("not renewable", "It is not renewable.", asked)).toBe(true);
  expect(passes("renewable", "It is not renewable.", asked)).toBe(false);
  expect(passes("renewable", "Renewable, or else not renewable.", asked)).toBe(false);
});

test("a long gold answer is for judges", () => {
  const answers = ["$1,577.00", "醜化對手", "a; b", "Students will attend the guest lectures on Zoom."];
  expect(answers.map((answer) => isCheckable(gold(answer)))).toEqual([true, true, true, false]);
});
