import { describe, expect, it } from "vitest";
import { joinerFor } from "./join-text.ts";
import { flowOf, lines, page, prose, run, textsOf, wrapped } from "./testing/pages.ts";

const LONG = `${prose("Alpha")} ${prose("Then it")}`;
const texts = wrapped(LONG, 0, 0, 240).map(({ text }) => text);
const [head, tail] = [texts.slice(0, 5), texts.slice(5)];

describe("a paragraph", () => {
  it("is joined across columns, with a box in each", () => {
    const flow = flowOf(page([...lines(head, 50, 200), ...lines(tail, 310, 200)]));
    expect(flow).toMatchObject([{ text: LONG, pages: [1], boxes: [{ x0: 50 }, { x0: 310 }] }]);
  });

  it("is joined across pages, past a footnote, a page number and a figure", () => {
    const first = page([...lines(head, 50, 600), run("1 See below.", 50, 720, { size: 8 }), run("1", 160, 770)]);
    const second = page([run("Figure 2. A map", 50, 320), ...lines(tail, 50, 360)], {
      images: [{ x0: 50, y0: 100, x1: 290, y1: 300 }],
    });
    const flow = flowOf(first, second);
    expect(flow.map(({ kind }) => kind)).toEqual(["text", "footnote", "furniture", "figure"]);
    expect(flow[0]).toMatchObject({ text: LONG, pages: [1, 2] });
  });

  it("is joined past a sidebar in small print", () => {
    const sidebar = wrapped(prose("Aside"), 50, 200, 240, { size: 8 });
    const flow = flowOf(page(lines(head, 50, 600)), page([...sidebar, ...lines(tail, 50, 320)]));
    expect(textsOf(flow)).toEqual([LONG, prose("Aside")]);
  });

  it.each([
    ["Ab", "left"],
    ["שם", "right"],
  ])("of %s without a full stop ends at an indent on the %s", (word, side) => {
    const full = Array(16).fill(word).join(" ");
    const indented = run(full.slice(3), side === "left" ? 65 : 50, 200);
    const after = (opening: typeof indented) =>
      textsOf(flowOf(page(lines(Array(4).fill(full), 50, 600)), page([opening, ...lines([full, full], 50, 212)])));
    expect([after(run(full, 50, 200)).length, after(indented).length]).toEqual([1, 2]);
  });

  it("ends with its last sentence", () => {
    const flow = flowOf(page(wrapped(prose("Alpha"), 50, 600, 240)), page(wrapped(prose("Beta"), 50, 200, 240)));
    expect(textsOf(flow)).toEqual([prose("Alpha"), prose("Beta")]);
  });
});

describe("a list", () => {
  it("is one paragraph across pages, nested by indent", () => {
    const first = page([run("• Fruit", 50, 600), run("– apples", 70, 612)]);
    const second = page([run("– pears", 70, 200), run("• Bread", 50, 212)]);
    expect(flowOf(first, second)).toMatchObject([
      { kind: "list", text: "• Fruit\n  – apples\n  – pears\n• Bread", pages: [1, 2] },
    ]);
  });

  it("keeps a wrapped item whole", () => {
    const runs = [run("(a)", 50, 200), ...wrapped(prose("Pay"), 80, 200, 400), run("(b) Deliver.", 50, 248)];
    expect(textsOf(flowOf(page(runs)), "list")).toEqual([`(a) ${prose("Pay")}\n(b) Deliver.`]);
  });

  it("may have dots drawn for its bullets", () => {
    const drawings = [195, 207].map((y0) => ({ x0: 58, y0, x1: 61, y1: y0 + 3 }));
    expect(textsOf(flowOf(page(lines(["Salt", "Pepper"], 70, 200), { drawings })), "list")).toEqual([
      "• Salt\n• Pepper",
    ]);
  });
});

describe("joining lines", () => {
  const join = joinerFor(() => ["an e-commerce business with long-term debt"]);
  it.each([
    ["the busi-", "ness grew", "the business grew"],
    ["unpre-", "cedented", "unprecedented"],
    ["our e-", "commerce", "our e-commerce"],
    ["non-", "GAAP", "non-GAAP"],
    ["short-", "and long-term", "short- and long-term"],
    ["2019–", "2020", "2019–2020"],
    ["see https://a.org/", "b", "see https://a.org/b"],
    ["公司的", "业务", "公司的业务"],
  ])("makes %j and %j into %j", (before, after, joined) => {
    expect(join(before, after)).toBe(joined);
  });

  it("keeps hyphens in a document that never breaks words", () => {
    const printed = ["tax-free cash-rich", "a tax-", "free and cash-", "rich firm"];
    expect(joinerFor(() => printed)("dollar-", "denominated")).toBe("dollar-denominated");
  });
});
