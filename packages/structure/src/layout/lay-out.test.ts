import type { PositionedPage } from "@deepread/core";
import { describe, expect, it } from "vitest";
import { pictureWarnings } from "./pictures.ts";
import { flowOf, lines, page, prose, run, textsOf, wrapped } from "./testing/pages.ts";
import { turnPage } from "./turn.ts";

const [A, B, C, D] = ["Alpha", "Beta", "Gamma", "Delta"].map(prose) as [string, string, string, string];
const inRows = ({ runs, ...rest }: PositionedPage) => ({
  ...rest,
  runs: runs.toSorted((a, b) => a.baseline - b.baseline || a.x0 - b.x0),
});

describe("reading order", () => {
  const twoColumns = page([
    ...wrapped(A, 50, 150, 500),
    ...wrapped(B, 50, 220, 240),
    ...wrapped(C, 310, 220, 240),
    ...wrapped(D, 50, 340, 500),
  ]);

  it.each([
    ["in order", twoColumns],
    ["across the columns", inRows(twoColumns)],
    ["backwards", { ...twoColumns, runs: twoColumns.runs.toReversed() }],
  ])("follows two columns between wide text, drawn %s", (_, source) => {
    expect(textsOf(flowOf(source))).toEqual([A, B, C, D]);
  });

  it("follows three columns", () => {
    const runs = [A, B, C].flatMap((text, index) => wrapped(text, 50 + 175 * index, 150, 155));
    expect(textsOf(flowOf(page(runs)))).toEqual([A, B, C]);
  });

  it("follows the columns of a scan, whose sizes and baselines waver", () => {
    const runs = twoColumns.runs.map(({ text, x0, baseline }, index) =>
      run(text, x0 + (index % 2), baseline + 0.6 * Math.sin(index), { font: "", size: 9.7 + 0.2 * (index % 3) }),
    );
    expect(textsOf(flowOf(page(runs, { ocr: { confidence: 0.9 } })))).toEqual([A, B, C, D]);
  });

  it.each([90, 180, 270] as const)("is the same on a page turned by %i degrees, with boxes where they are", (angle) => {
    const turned = turnPage(twoColumns, angle).page;
    const flow = flowOf(turned);
    expect(textsOf(flow)).toEqual([A, B, C, D]);
    const [box] = flow[0]?.boxes ?? [];
    const { x0 = 0, y0 = 0 } = turned.runs[0] ?? {};
    expect(box && box.x0 <= x0 && x0 < box.x1 && box.y0 <= y0 && y0 < box.y1).toBe(true);
  });

  it("begins on the right in Hebrew", () => {
    const column = (word: string, x: number) => lines(Array(6).fill(`${word} `.repeat(11).trim()), x, 150);
    const text = textsOf(flowOf(page([...column("שמש", 50), ...column("ירח", 320)]))).join(" ");
    expect(text).toMatch(/^(ירח ){66}(שמש ?){66}$/);
  });

  it("keeps a label on the line of its value", () => {
    const runs = [run("Signed in:", 50, 200), run("Lisbon, Portugal", 300, 200)];
    expect(textsOf(flowOf(page(runs)))).toEqual(["Signed in: Lisbon, Portugal"]);
  });
});

describe("furniture", () => {
  const report = (extra: (number: number) => ReturnType<typeof run>[]) =>
    flowOf(...[A, B, C, D].map((text, at) => page([...extra(at + 1), ...wrapped(text, 50, 120, 500)])));

  it("is what repeats at the edges or counts the pages", () => {
    const flow = report((number) => [run("Annual report", 50, 40), run(`Acme | ${number + 10}`, 50, 770)]);
    expect(textsOf(flow)).toEqual([A, B, C, D]);
    expect(textsOf(flow, "furniture").slice(0, 2)).toEqual(["Annual report", "Acme | 11"]);
  });

  it("includes a page number that follows the text up the page", () => {
    expect(
      textsOf(
        report((number) => [run(`${number}`, 300, 200 + 90 * number)]),
        "furniture",
      ),
    ).toHaveLength(4);
  });

  it("is not a title whose number keeps step with the pages", () => {
    expect(
      textsOf(
        report((number) => [run(`Exhibit ${number}`, 50, 70, { bold: true })]),
        "furniture",
      ),
    ).toEqual([]);
  });

  it("includes watermarks and line numbers", () => {
    const numbers = lines(
      Array.from({ length: 20 }, (_, at) => `${at + 1}`),
      20,
      120,
    );
    const draft = run("DRAFT", 200, 150, { size: 60, slanted: true });
    const flow = flowOf(page([...numbers, draft, ...wrapped(A, 50, 120, 500)]));
    expect(textsOf(flow)).toEqual([A]);
    expect(textsOf(flow, "furniture")).toContain("DRAFT");
  });
});

describe("blocks", () => {
  it("part at an indent, and around a bold line", () => {
    const indented = (text: string, top: number) => [
      run(`${text.slice(0, 92)}`, 70, top),
      run(text.slice(93, 150), 50, top + 12),
    ];
    const runs = [run("Results", 50, 138, { bold: true }), ...indented(A, 150), ...indented(B, 174)];
    expect(textsOf(flowOf(page(runs))).map((text) => text.slice(0, 4))).toEqual(["Resu", "Alph", "Beta"]);
  });

  it("hold double-spaced lines together", () => {
    const runs = wrapped(A, 50, 0, 400).map(({ text }, index) => run(text, 50, 150 + 24 * index));
    expect(textsOf(flowOf(page(runs)))).toEqual([A]);
  });

  it("keep the lines and indents of code", () => {
    const code = [run("if (a) {", 50, 220, { monospaced: true }), run("b();", 60, 232, { monospaced: true })];
    expect(textsOf(flowOf(page([...wrapped(A, 50, 150, 500), ...code])), "code")).toEqual(["if (a) {\n  b();"]);
  });

  it("do not let a note's mark change a number", () => {
    expect(textsOf(flowOf(page([run("In 2018", 50, 200), run("3", 85, 196, { size: 6 })])))).toEqual(["In 2018³"]);
  });

  it("give a figure its labels, caption and box", () => {
    const runs = [...wrapped(A, 50, 100, 500), run("40%", 200, 250, { size: 7 }), run("Figure 1. Sales", 100, 420)];
    const flow = flowOf(page(runs, { images: [{ x0: 100, y0: 200, x1: 400, y1: 400 }] }));
    expect(flow[1]).toMatchObject({ kind: "figure", text: "40%\nFigure 1. Sales", boxes: [{ y0: 200, y1: 422 }] });
  });

  it("show a large picture that is not read, but no logo and no background", () => {
    const pictured = (x1: number, y0: number, y1: number) =>
      page(wrapped(A, 50, 100, 500), { images: [{ x0: 50, y0, x1, y1 }] });
    const [large, logo, background] = [pictured(550, 200, 400), pictured(110, 200, 260), pictured(550, 50, 400)];
    expect(flowOf(large)[1]).toMatchObject({ kind: "figure", text: "(picture)", boxes: [{ y0: 200, y1: 400 }] });
    expect(pictureWarnings([large])).toEqual([expect.stringContaining("on page 1 was not read")]);
    expect([logo, background].flatMap((each) => textsOf(flowOf(each), "figure"))).toEqual([]);
    expect(pictureWarnings([logo, background])).toEqual([]);
  });

  it("mend headings that a link's target has split", () => {
    const runs = [
      ...lines(["Balance Shee t", "Item 1. Busines s.", "Net Incom e", "Plan b", "Dat a."], 50, 200, { bold: true }),
    ];
    const text = textsOf(flowOf(page([...runs, run("The sheet shows business income data.", 50, 300)]))).join(" ");
    expect(text).toContain("Balance Sheet Item 1. Business. Net Income Plan b Data.");
  });
});
