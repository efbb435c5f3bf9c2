import { estimateTokens, type FlowItem } from "@deepread/core";
import { expect, test } from "vitest";
import { buildTree } from "./tree.ts";

const placed = { pages: [], boxes: [] };
const heading = (text: string, level: number): FlowItem => ({ kind: "heading", text, level, ...placed });
const paragraphsOf = (item: FlowItem) => buildTree([item], "").sections.flatMap(({ paragraphs }) => paragraphs);

test("a heading's parent is the nearest one of a lower level, whatever levels are skipped", () => {
  const { sections } = buildTree([heading("A", 2), heading("B", 5), heading("C", 3), heading("D", 1)], "Title");
  expect(sections.map(({ title, parent_id, depth }) => [title, parent_id, depth])).toEqual([
    ["Title", null, 0],
    ["A", 0, 1],
    ["B", 1, 2],
    ["C", 1, 2],
    ["D", 0, 1],
  ]);
});

test("the root does not repeat a title that heads the whole document", () => {
  const titles = (level: number) =>
    buildTree([heading("Lease", 1), heading("Rent", level)], "Lease").sections.map(({ title }) => title);
  expect(titles(2)).toEqual(["", "Lease", "Rent"]);
  expect(titles(1)).toEqual(["Lease", "Lease", "Rent"]);
});

test.each([
  ["English", "The tenant pays Mr. Smith 3.5 percent of the rent. ", /^The .*rent\.$/],
  ["Chinese", "承租人应当按期支付租金，不得拖延。", /^承租人.*。$/],
  ["unbroken", "x", /^x+$/],
])("a very long %s paragraph is cut at the best break, and nothing is lost", (_, sentence, whole) => {
  const text = sentence.repeat(6000 / sentence.length).trim();
  const pieces = paragraphsOf({ kind: "text", text, ...placed }).map((piece) => piece.text);
  expect(pieces.length).toBeGreaterThan(2);
  for (const piece of pieces) {
    expect(piece).toMatch(whole);
    expect(estimateTokens(piece)).toBeLessThan(500);
  }
  expect(pieces.join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
});

test("each piece of a long paragraph keeps only the pages that it stands on", () => {
  const boxes = [1, 2, 3].map((page) => ({ page, x0: 0, y0: 0, x1: 400, y1: 600 }));
  const pieces = paragraphsOf({ kind: "text", text: "It goes on and on. ".repeat(500), pages: [1, 2, 3], boxes });
  expect([pieces[0]?.pages, pieces.at(-1)?.pages]).toEqual([[1], [3]]);
});

test("code is never cut", () => {
  expect(paragraphsOf({ kind: "code", text: "run();\n".repeat(2000), ...placed })).toHaveLength(1);
});
