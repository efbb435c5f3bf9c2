import { expect, test } from "vitest";
import { outline, outlineOf, read } from "../testing/declared.ts";

test("headings, lists, tables, code and notes are read", async () => {
  const markdown =
    "---\ntitle: Deal\n---\nOne\n===\n\n3. a\n7. b\n\n| x | y |\n|---|---|\n| 1 | 2 |\n\n```\n# no\n```\n\n[^1]: Net\n\n## Two\n\n<table><tr><td>p<td>q</table>";
  const document = await read(markdown, "a.md");
  expect(document.title).toBe("Deal");
  expect(outline(document)).toEqual([
    "title: Deal",
    "# One",
    "list: 3. a\n7. b",
    "table: x | y\n1 | 2",
    "code: # no",
    "footnote: [^1]: Net",
    "## Two",
    "table: p | q",
  ]);
});

test.each(["2*3*4", "$a_1 + b_2$", "<Company name> signs", "List<String>"])("%s stays as typed", async (text) => {
  expect(await outlineOf(text, "a.md")).toEqual([text]);
});

test("the paper's corpus files keep their tree", async () => {
  const nodes = [
    { id: "0", title: "One", paragraphs: ["Text."], children: ["1"] },
    { id: "1", title: "Two", paragraphs: [{ type: "image", content: "A duck" }], children: [] },
  ];
  expect(await outlineOf(JSON.stringify({ nodes }))).toEqual(["# One", "Text.", "## Two", "figure: A duck"]);
  await expect(read(JSON.stringify({ nodes }).slice(0, -9))).rejects.toMatchObject({ code: "damaged_file" });
});
