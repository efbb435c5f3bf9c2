import { blankPage, type Paragraph, type PositionedPage, type Rect, type Table, type TextRun } from "@deepread/core";

const SIZE = 10;
const ROW_PITCH = 14;

const widthOfText = (text: string, size: number): number =>
  [...text].reduce((width, letter) => width + (letter > "\u2e80" ? size : size / 2), 0);

/** Text that begins at `x`. */
export function left(text: string, x: number, baseline: number, style: Partial<TextRun> = {}): TextRun {
  const size = style.size ?? SIZE;
  const box = { x0: x, x1: x + widthOfText(text, size), y0: baseline - 0.8 * size, y1: baseline + 0.2 * size };
  return { ...box, text, baseline, size, font: "Serif", bold: false, italic: false, color: "#000000", ...style };
}

export const right = (text: string, x: number, baseline: number, style: Partial<TextRun> = {}): TextRun =>
  left(text, x - widthOfText(text, style.size ?? SIZE), baseline, style);

export const centred = (text: string, x: number, baseline: number, style: Partial<TextRun> = {}): TextRun =>
  left(text, x - widthOfText(text, style.size ?? SIZE) / 2, baseline, style);

export const across = (y: number, x0: number, x1: number): Rect => ({ x0, x1, y0: y - 0.25, y1: y + 0.25 });
export const down = (x: number, y0: number, y1: number): Rect => ({ x0: x - 0.25, x1: x + 0.25, y0, y1 });

export type Content = Partial<Pick<PositionedPage, "runs" | "rules" | "fills" | "drawings">>;

export function pageOf(number: number, ...contents: Content[]): PositionedPage {
  return {
    ...blankPage(number, 612, 792),
    runs: contents.flatMap(({ runs = [] }) => runs),
    rules: contents.flatMap(({ rules = [] }) => rules),
    fills: contents.flatMap(({ fills = [] }) => fills),
    drawings: contents.flatMap(({ drawings = [] }) => drawings),
  };
}

/** Rows as a filing sets them: the label on the left, figures flush right, and "$" far to the left of its figure. */
export function statement(rows: string[][], top: number, style: Partial<TextRun> = {}): Content {
  const runs = rows.flatMap((row, index) =>
    row.flatMap((text, column) => {
      const [baseline, edge] = [top + index * ROW_PITCH, 300 + column * 80];
      if (!text) return [];
      if (column === 0) return [left(text, 60, baseline, style)];
      const figure = right(text.replace(/^\$/, ""), edge, baseline, style);
      return text.startsWith("$") ? [left("$", edge - 68, baseline), figure] : [figure];
    }),
  );
  return { runs };
}

/** A table with a rule round every cell. A line break in a cell's text wraps it. */
export function grid(rows: string[][], top: number, borders: number[]): Content {
  const runs: TextRun[] = [];
  const ys = [top];
  for (const row of rows) {
    const y = ys.at(-1) ?? top;
    const cells = row.map((text) => text.split("\n"));
    cells.forEach((lines, column) => {
      const x = (borders[column] ?? 0) + 4;
      runs.push(...lines.flatMap((text, line) => (text ? left(text, x, y + 13 + 12 * line) : [])));
    });
    ys.push(y + 6 + 12 * Math.max(...cells.map((lines) => lines.length)));
  }
  const levels = ys.map((y) => across(y, borders[0] ?? 0, borders.at(-1) ?? 0));
  return { runs, rules: [...levels, ...borders.map((x) => down(x, top, ys.at(-1) ?? top))] };
}

export const prose = (lines: string[], x: number, top: number): Content => ({
  runs: lines.map((text, index) => left(text, x, top + 12 * index)),
});

export const textsOf = (table: Table | undefined): string[][] =>
  table?.rows.map(({ cells }) => cells.map(({ text }) => text)) ?? [];

export const tablesIn = ({ sections }: { sections: { paragraphs: Paragraph[] }[] }): Paragraph[] =>
  sections.flatMap(({ paragraphs }) => paragraphs).filter(({ kind }) => kind === "table");
