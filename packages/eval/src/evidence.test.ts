import { expect, test } from "vitest";
import { recallOf } from "./evidence.ts";
import { goldOf, sampleOf } from "./gold.ts";

const gold = (values: object) => goldOf(1, { answer: "x", ...values }, { question: "When?" });
const shown = (text: string, page = 2, doc_name = "a.pdf") => ({ doc_name, pages: [page], text });
const LEASES = "Our leases end in 2031.";

test("evidence counts from its own document and page, however it is spaced", () => {
  const labelled = gold({
    evidence: [
      { doc: "a.pdf", page: 2, text: LEASES },
      { doc: "a.pdf", page: 3, text: "Rent is due." },
    ],
  });
  expect(recallOf(labelled, [shown("OUR LEASES | end\nin 2031")])).toBe(0.5);
  expect(recallOf(labelled, [shown(LEASES, 3), shown(LEASES, 2, "b.pdf"), shown("Our leases")])).toBe(0);
  expect(recallOf(labelled, [], { whole: ["a.pdf"] })).toBe(1);
  expect(recallOf(gold({}), [shown(LEASES)])).toBeNull();
});

test("long hits use up a budget, and so do snippets of many pages", () => {
  const hits = [shown("word ".repeat(600)), shown(LEASES)];
  expect([500, 2000].map((budget) => recallOf(gold({ evidence: LEASES }), hits, { budget }))).toEqual([0, 1]);
  const snippets = [1, 2, 3, 4].map((page) => shown("word ".repeat(30), page));
  expect([500, 2000].map((budget) => recallOf(gold({ page: "4" }), snippets, { budget }))).toEqual([0, 1]);
});

test("of a paragraph without a page, the sentence with the answer is enough", () => {
  const evidence = `We rent many offices and warehouses around the world. ${LEASES}`;
  expect(["2031", "In ten years"].map((answer) => recallOf(gold({ answer, evidence }), [shown(LEASES)]))).toEqual([
    1, 0,
  ]);
});

test("FinanceBench's own rows are read, with pages counted from 1", () => {
  const evidence = [{ evidence_text: LEASES, doc_name: "ACME_10K", evidence_page_num: 0 }];
  expect(gold({ financebench_id: "f1", evidence })).toMatchObject({ id: "f1", evidence: [{ page: 1, text: LEASES }] });
});

test("a seed draws the same questions again, and a larger draw holds them", () => {
  const all = Array.from({ length: 50 }, (_, id) => gold({ id }));
  expect(sampleOf(all, 10, 1)).toEqual(expect.arrayContaining(sampleOf(all, 4, 1)));
  expect(sampleOf(all, 4, 2)).not.toEqual(sampleOf(all, 4, 1));
});
