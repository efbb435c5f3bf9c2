import { type PositionedExtraction, parsedDocumentSchema, type TextRun } from "@deepread/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { buildDocument } from "../build-document.ts";
import { PAGE, page, run } from "./testing/pages.ts";
import { turnPage } from "./turn.ts";

const x = fc.integer({ min: 0, max: PAGE.width - 50 });
const y = fc.integer({ min: 10, max: PAGE.height - 10 });

/** A grid of lines: with one column a paragraph, a list or a heading; with more, columns or a table. */
const patch = fc.record({
  x,
  y,
  rows: fc.integer({ min: 1, max: 7 }),
  columns: fc.constantFrom(1, 1, 1, 2, 4),
  words: fc.constantFrom(0, 1, 5, 9),
  opening: fc.constantFrom("", "", "• ", "1. ", "1 ", "Figure 1. ", "Table 2 ", "Item 3. ", "$ 1,204 "),
  ending: fc.constantFrom("", ".", ":", " bro-", " ..... 7"),
  size: fc.constantFrom(7, 10, 10, 16),
  bold: fc.boolean(),
  look: fc.constantFrom<Partial<TextRun>>({}, {}, {}, { angle: 90 }, { slanted: true }, { monospaced: true }),
});
const rect = (width: number, height: number) =>
  fc.record({ x0: x, y0: y }).map(({ x0, y0 }) => ({ x0, y0, x1: x0 + width, y1: y0 + height }));
const sheet = fc.record({
  patches: fc.array(patch, { maxLength: 7 }),
  images: fc.array(rect(200, 150), { maxLength: 2 }),
  rules: fc.array(fc.oneof(rect(300, 0.5), rect(0.5, 200)), { maxLength: 8 }),
  drawings: fc.array(fc.oneof(rect(3, 3), rect(60, 60)), { maxLength: 5 }),
  angle: fc.constantFrom(0, 0, 0, 90, 180, 270),
  isScanned: fc.boolean(),
});

it("puts every line of any document in a paragraph, a heading or the furniture", () => {
  const property = fc.property(fc.array(sheet, { minLength: 1, maxLength: 4 }), (sheets) => {
    const marks: string[] = [];
    const pages = sheets.map(({ patches, angle, isScanned, ...shapes }, index) => {
      const runs = patches.flatMap(({ x, y, rows, columns, words, opening, ending, size, bold, look }) =>
        Array.from({ length: rows * columns }, (_, cell) => {
          const mark = `zq${marks.length.toString(26).replace(/\d/g, (digit) => "ABCDEFGHIJ".charAt(Number(digit)))}qz`;
          marks.push(mark);
          const text = `${opening}${mark}${" word".repeat(words)}${ending}`;
          const [column, row] = [cell % columns, Math.floor(cell / columns)];
          return run(text, x + column * size * (text.length / 2 + 3), y + 1.2 * size * row, { size, bold, ...look });
        }),
      );
      const ocr = isScanned ? { ocr: { confidence: 0.9 } } : {};
      return turnPage(page(runs, { ...shapes, ...ocr, number: index + 1 }), angle).page;
    });
    const extraction: PositionedExtraction = {
      kind: "positioned",
      format: "pdf",
      title: "",
      page_count: pages.length,
      pages,
      bookmarks: [],
      warnings: [],
    };

    const { sections, furniture } = parsedDocumentSchema.parse(buildDocument(extraction));
    const headings = sections.filter(({ depth, untitled }) => depth > 0 && !untitled).map(({ title }) => title);
    const rest = [...sections.flatMap(({ paragraphs }) => paragraphs), ...furniture].map(({ text }) => text);
    const all = [...headings, ...rest].join("\n");
    expect(marks.filter((mark) => !all.includes(mark))).toEqual([]);
  });
  fc.assert(property, { seed: 20_260_205, numRuns: 200 });
});
