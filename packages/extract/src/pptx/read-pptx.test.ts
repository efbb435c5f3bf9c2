import { expect, test } from "vitest";
import { outline, outlineOf, read } from "../testing/declared.ts";
import { pptx } from "../testing/packages.ts";
import { shape, slideLine } from "../testing/samples.ts";

test("each slide is a section and a page, in the presentation's order", async () => {
  const counted = '<a:pPr><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>';
  const deck = await read(
    pptx([
      shape(slideLine("Hire") + slideLine("Two", '<a:pPr lvl="1"/>'), "body") + shape(slideLine("Plan"), "title"),
      `<p:grpSp>${shape(slideLine("x", counted) + slideLine("y", counted))}</p:grpSp>${shape(slideLine("2"), "sldNum")}`,
    ]),
  );
  expect(outline(deck)).toEqual(["# Plan", "list: - Hire\n  - Two", "# Slide 2", "list: b) x\nc) y", "furniture: 2"]);
  expect(deck).toMatchObject({ title: "Plan", page_count: 2 });
  expect(deck.items.flatMap(({ pages }) => pages)).toEqual([1, 1, 2, 2, 2]);
});

test("tables, diagrams and speaker notes are read", async () => {
  const cell = (text: string, merge = "") => `<a:tc ${merge}>${slideLine(text)}</a:tc>`;
  const table = `<a:tbl><a:tr>${cell("Both", 'gridSpan="2"')}${cell("", 'hMerge="1"')}</a:tr><a:tr>${cell("1")}${cell("2")}</a:tr></a:tbl>`;
  const deck = pptx(
    [`<p:graphicFrame>${table}</p:graphicFrame><p:graphicFrame><dgm:relIds r:dm="diagramData"/></p:graphicFrame>`],
    {
      diagramData: `<dgm:dataModel>${slideLine("Buy")}${slideLine("Sell")}</dgm:dataModel>`,
      notesSlide: `<p:notes>${shape(slideLine("Pause here"), "body")}${shape(slideLine("1"), "sldNum")}</p:notes>`,
    },
  );
  expect(await outlineOf(deck)).toEqual([
    "# Slide 1",
    "table: Both | Both\n1 | 2",
    "figure: Buy\nSell",
    "footnote: Speaker notes: Pause here",
  ]);
});

test("a slide that is only a picture is reported", async () => {
  const { warnings } = await read(pptx([shape(slideLine("Text")), "<p:pic><a:blip/></p:pic>"]));
  expect(warnings).toEqual([expect.stringContaining("not read in full: 2.")]);
});
