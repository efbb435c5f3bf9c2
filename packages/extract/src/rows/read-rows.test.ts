import fc from "fast-check";
import { expect, test } from "vitest";
import { xlsx } from "../testing/packages.ts";
import { readRows } from "./read-rows.ts";

const rowsOf = (text: string, name = "q.csv") => readRows(Buffer.from(text), name);
const VALUES = [
  { id: "007", question: "Who, then?" },
  { id: "8", question: "Café?" },
];

test.each([
  ["semicolons", "ID ; Question\r\n007;Who, then?\r\n8;Café?\r\n"],
  ["a byte order mark and tabs", "\ufeffid\tquestion\n007\tWho, then?\n8\tCafé?"],
  ["Excel's separator line", "sep=|\nid|question\n007|Who, then?\n8|Café?\n"],
  ["titles, blank rows and spaces", 'Questions\n\nid, question,\n007, "Who,\u00a0then?",\n,,\n8,Cafe\u0301?,\n'],
  ["a code fence", '```csv\nid,query\n007,"Who, then?"\n8,Café?\n```\n'],
  ["JSON lines", '// mine\n{"ID":"007","question":"Who, then?","unit":null}\n\n{"id":"8","question":"Café?"}'],
  ["a JSON array", JSON.stringify(VALUES, null, 2)],
  ["indented JSON objects", VALUES.map((values) => JSON.stringify(values, null, 2)).join("\n")],
])("reads %s", async (_, text) => {
  expect(await rowsOf(text, "q.json")).toEqual(VALUES.map((values) => ({ row: expect.any(Number), values })));
});

test("whatever a spreadsheet writes as CSV comes back", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a中 ,;"\t\n|') }).map((text) => `x${text}x`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ id: cell, question: cell })),
      fc.constantFrom(...",;\t"),
      async (all, delimiter) => {
        const written = (text: string) =>
          text.includes(delimiter) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
        const text = [{ id: "id", question: "question" }, ...all]
          .map(({ id, question }) => written(id) + delimiter + written(question))
          .join("\r\n");
        expect(await rowsOf(text)).toEqual(all.map((values, at) => ({ row: at + 2, values: { ...values } })));
      },
    ),
    { seed: 1 },
  );
});

test("a file of one column keeps its commas", async () => {
  expect(await rowsOf("question\nWho, then?\n")).toEqual([{ row: 2, values: { question: "Who, then?" } }]);
});

test("a bad row is reported by its number, and the rest are read", async () => {
  expect(await rowsOf('id,question\n1,"Open\n\n2,Who, then?\n3,"Fine, yes"\n')).toEqual([
    { row: 2, error: expect.stringContaining("quotation mark") },
    { row: 4, error: expect.stringContaining("3 cells") },
    { row: 5, values: { id: "3", question: "Fine, yes" } },
  ]);
  expect(await rowsOf('oops\n{"question":"a"\n5\n{"id":12345678901234567890,"question":"b"}', "q.jsonl")).toEqual([
    { row: 1, error: expect.stringContaining("not valid JSON") },
    { row: 2, error: expect.stringContaining("not valid JSON") },
    { row: 3, error: expect.stringContaining("not a JSON object") },
    { row: 4, values: { id: "12345678901234567890", question: "b" } },
  ]);
});

test("a workbook's table is found wherever it stands, and its numbers are plain", async () => {
  const table = [
    [],
    [null, "Id", "Question", "Due", "Sum"],
    [null, [7, "000"], "Who?", [45323, "d/m/yy"], [1234.5, "$#,##0"]],
  ];
  expect(await readRows(xlsx({ Notes: [["Read me"]], Data: table }), "q.xlsx")).toEqual([
    { row: 3, values: { id: "007", question: "Who?", due: "2024-02-01", sum: "1234.5" } },
  ]);
  await expect(readRows(xlsx({ A: table, B: table }), "q.xlsx")).rejects.toThrow(/"A" and "B"/);
});

test.each([
  ["id,text\n1,Who?", /no column is headed "question".*id, text/],
  ["question,Question\na,b", /two columns/],
  ["\n \n", /empty/],
  ["%PDF-1.7", /this is PDF/],
])("refuses %j as a whole", async (text, message) => {
  await expect(rowsOf(text)).rejects.toThrow(message);
});
