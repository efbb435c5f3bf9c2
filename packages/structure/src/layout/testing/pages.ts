import { blankPage, type FlowItem, type PositionedPage, type TextRun } from "@deepread/core";
import { assembleFlow } from "../assemble.ts";
import { layOutPages } from "../lay-out.ts";

export const PAGE = { width: 600, height: 800 };

/** Every character is half an em wide. */
export function run(text: string, x0: number, baseline: number, style: Partial<TextRun> = {}): TextRun {
  const { size = 10 } = style;
  const bounds = { x0, y0: baseline - 0.8 * size, x1: x0 + (text.length * size) / 2, y1: baseline + 0.2 * size };
  return { ...bounds, text, baseline, size, font: "Serif", bold: false, italic: false, color: "#000000", ...style };
}

/** Lines below each other, single-spaced. */
export const lines = (texts: string[], x0: number, top: number, style: Partial<TextRun> = {}): TextRun[] =>
  texts.map((text, index) => run(text, x0, top + 1.2 * (style.size ?? 10) * index, style));

/** Text wrapped to a width in points. */
export function wrapped(text: string, x0: number, top: number, width: number, style: Partial<TextRun> = {}): TextRun[] {
  const characters = Math.floor((2 * width) / (style.size ?? 10));
  return lines(text.match(new RegExp(`\\S.{0,${characters - 1}}(?= |$)`, "g")) ?? [], x0, top, style);
}

/** A sentence of some 300 characters that begins with `name`. */
export const prose = (name: string): string =>
  `${name} ${"goes on at some length about this matter and that one ".repeat(5)}until it ends.`;

export const page = (runs: TextRun[], rest: Partial<PositionedPage> = {}): PositionedPage => ({
  ...blankPage(1, PAGE.width, PAGE.height),
  runs,
  ...rest,
});

export const flowOf = (...pages: PositionedPage[]): FlowItem[] =>
  assembleFlow(layOutPages(pages.map((each, at) => ({ ...each, number: at + 1 }))).flatMap(({ blocks }) => blocks));

export const textsOf = (flow: FlowItem[], kind: FlowItem["kind"] = "text"): string[] =>
  flow.filter((item) => item.kind === kind).map((item) => item.text);
