import { centreY, type TextRun, unionOf, widthOf } from "@deepread/core";
import { countOf, neighbours, shareOf } from "../collections.ts";
import { startsInLowerCase } from "../text.ts";
import { alignedTable } from "./aligned-table.ts";
import { type Column, reachOf } from "./columns.ts";
import type { PlacedCell } from "./grid.ts";
import type { Lattice } from "./lattices.ts";
import { type Phrase, type PhraseLine, phraseLines, runsOf } from "./phrases.ts";
import { bodyCells } from "./rows.ts";
import { cellsOf, type RuledCell } from "./ruled-cells.ts";
import { lengthWithin, strokesBetween } from "./rulings.ts";
import { isChartArea, isDrawnOn, type Sheet, standsOut } from "./sheet.ts";
import { cellRows, type TablePart, tablePartOf } from "./table-part.ts";
import {
  hasCjk,
  isAmount,
  isBullet,
  isFigure,
  isTableCaption,
  isTick,
  isUnits,
  joinWrapped,
  labelBreaksOff,
} from "./wording.ts";

/** A chart's grid holds a few labels; a form still to be filled in has its header and its stub. */
const LEAST_FILLED_SHARE = 0.25;
const WELL_FILLED_SHARE = 0.7;
/** A compartment with more lines of words is a column of a framed page. */
const MOST_LINES_IN_CELL = 55;
/** In points: text may touch a rule without being in the next column. */
const WALL = 1.5;
const MOST_HEADER_ROWS = 4;
/** The share of the text that must lie in overfull compartments before the rules are taken to be too few. */
const OVERFULL_SHARE = 0.2;

const lineCount = (cells: RuledCell[]): number => cells.reduce((sum, cell) => sum + cell.lines.length, 0);

function stacksFigures({ lines, text }: RuledCell): boolean {
  const figureLines = countOf(lines, (line) => line.phrases.every((phrase) => isFigure(phrase.text)));
  return figureLines >= 2 && figureLines * 2 > lines.length && !isFigure(text);
}

const linesUpFigures = ({ lines }: RuledCell): boolean =>
  lines.some((line) => line.phrases.slice(1).some((phrase) => phrase.amount));

/** Two lines in a compartment are as often one wrapped cell; from this many on they may be rows. */
const LEAST_STACKED_LINES = 3;
/** In points: heights are compared in this step, since the lines of one row are not exactly level. */
const LEVEL_STEP = 2;
/** Shares of a cell's lines that stand level with the first cell's, and of the cells that do: some have gaps. */
const LEVEL_SHARE = { lines: 0.7, cells: 0.6 };

/** Whether a row of compartments holds several rows of words: its cells' lines stand level, and none wraps. */
function stacksWords(row: RuledCell[]): boolean {
  const [first, ...others] = row.filter(({ lines }) => lines.length > 0);
  if (!first || others.length === 0 || first.lines.length < LEAST_STACKED_LINES || hasCjk(first.text)) return false;
  const wraps = neighbours(first.lines.map((line) => line.phrases[0].text)).some(
    ([above, below]) =>
      labelBreaksOff(above) || isBullet(below.charAt(0)) || startsInLowerCase(below) !== startsInLowerCase(above),
  );
  const tops = new Set(first.lines.map(({ middle }) => Math.round(middle / LEVEL_STEP)));
  const isLevel = ({ lines }: RuledCell): boolean =>
    lines.length > 1 && shareOf(lines, ({ middle }) => tops.has(Math.round(middle / LEVEL_STEP))) > LEVEL_SHARE.lines;
  return !wraps && shareOf(others, isLevel) > LEVEL_SHARE.cells;
}

/** Share of the width: narrower shading marks cells, not rows. */
const STRIPE_SHARE = 0.9;
/** With more edges of shading than this to a rule, the stripes part the rows. */
const STRIPES_PER_RULE = 2;

/** Whether the rules part only groups of rows. */
function lacksRowRules(body: RuledCell[], lattice: Lattice, sheet: Sheet): boolean {
  const rows = cellRows(body);
  const overfull = rows.filter((row) => row.some(stacksFigures) || (rows.length <= 2 && stacksWords(row)));
  const stripes = strokesBetween(sheet.shadeEdges, lattice.y0, lattice.y1).filter(
    (edge) => lengthWithin(edge, lattice.x0, lattice.x1) > STRIPE_SHARE * widthOf(lattice),
  );
  return (
    lineCount(overfull.flat()) > 2 * OVERFULL_SHARE * lineCount(body) ||
    stripes.length > STRIPES_PER_RULE * lattice.ys.length
  );
}

/** A label may stack two figures, such as the ends of a period; more are amounts. */
const MOST_FIGURES_IN_LABEL = 2;

function headerRowCount(rows: RuledCell[][]): number {
  const hasAmount = (row: RuledCell[]): boolean =>
    row.some(
      (cell) =>
        cell.left > 0 &&
        (isAmount(cell.text) ||
          linesUpFigures(cell) ||
          (stacksFigures(cell) && cell.lines.length > MOST_FIGURES_IN_LABEL)),
    );
  const [first] = rows;
  if (!first || rows.length < 2) return 0;
  if (
    hasAmount(first) &&
    !first.every(({ lines }) => lines.length < LEAST_STACKED_LINES && (lines[0]?.phrases[0].bold ?? true))
  )
    return 0;
  let count = 1;
  const goesOn = (row: RuledCell[]): boolean => {
    const isUnderSpan = ({ left, right, text }: RuledCell): boolean =>
      text !== "" &&
      (rows[count - 1] ?? []).some(
        (cell) => cell.left <= left && cell.right >= right && cell.right - cell.left > right - left,
      );
    const isBesideSpan = rows.slice(0, count).some((above) => above.some((cell) => cell.bottom >= (row[0]?.top ?? 0)));
    return isBesideSpan ? row.some(isUnderSpan) : !hasAmount(row) && countOf(row, isUnderSpan) > 1;
  };
  while (count < Math.min(MOST_HEADER_ROWS, rows.length - 1) && goesOn(rows[count] ?? [])) count++;
  return count;
}

/** A caption, units or notes that share the table's frame are left on the page, to be read as any others. */
function withoutCaptionAndNotes(rows: RuledCell[][]): RuledCell[][] {
  const loneText = (row: RuledCell[] = []): string =>
    row.length === 1 && row[0]?.top === row[0]?.bottom ? (row[0]?.text ?? "") : "";
  const start = rows.findIndex((row) => !isTableCaption(loneText(row)) && !isUnits(loneText(row)));
  const hasNotes =
    /^(?:notes?|sources?)\s?:|^(?:\d|n\/a)\s\w.{40}/i.test(loneText(rows.at(-1))) && rows.at(-1)?.[0]?.left === 0;
  return rows.slice(Math.max(start, 0), hasNotes ? -1 : undefined);
}

/** Whether a compartment over several columns holds a label for each of them. */
const isCrammed = ({ left, right, lines }: RuledCell): boolean =>
  right > left &&
  lines
    .slice(0, 1)
    .some(({ phrases }) => phrases.length === right - left + 1 && phrases.every(({ text }) => text.length > 1));

function isFilledLikeTable(cells: RuledCell[], lattice: Lattice, sheet: Sheet): boolean {
  const filled = cells.filter((cell) => cell.text);
  const isArt = isDrawnOn(sheet, lattice) || isChartArea(sheet, lattice);
  const crossesWall = ({ lines, left, right }: RuledCell): boolean =>
    lines.some(({ x0, x1, size }) => x0 < (lattice.xs[left] ?? 0) - size || x1 > (lattice.xs[right + 1] ?? 0) + size);
  return (
    cellRows(filled).some((row) => row.length >= 2 || row.some(isCrammed)) &&
    // The boxes of a diagram hold single letters.
    countOf(filled, ({ text }) => /\p{L}{3}|\p{Lo}/u.test(text) || isFigure(text) || isTick(text)) >=
      Math.max(2, LEAST_FILLED_SHARE * filled.length) &&
    filled.length >= (isArt ? WELL_FILLED_SHARE : LEAST_FILLED_SHARE) * cells.length &&
    shareOf(filled, crossesWall) <= LEAST_FILLED_SHARE &&
    (filled.some(stacksFigures) || filled.every(({ lines }) => lines.length <= MOST_LINES_IN_CELL))
  );
}

const runsIn = (cells: RuledCell[]): TextRun[] => runsOf(cells.flatMap(({ lines }) => lines));
const withoutLines = (cells: RuledCell[]): PlacedCell[] => cells.map(({ lines: _, ...cell }) => cell);

function byColumn({ top, bottom, left, right, lines }: RuledCell, columns: Column[]): PlacedCell[] {
  const columnOf = (phrase: Phrase): number => Math.min(right, Math.max(left, reachOf(columns, phrase).left));
  return [
    ...Map.groupBy(
      lines.flatMap(({ phrases }) => phrases),
      columnOf,
    ),
  ].map(([column, phrases]) => ({
    top,
    bottom,
    left: column,
    right: column,
    text: joinWrapped(phrases.map(({ text }) => text)),
  }));
}

/** The header and the body by their rules; where rules are left out, by their alignment in the ruled columns. */
function readCells(
  header: RuledCell[],
  body: RuledCell[],
  columns: Column[],
  lattice: Lattice,
  sheet: Sheet,
): PlacedCell[][] {
  const top = body[0]?.top ?? 0;
  const lacksWalls = lineCount(body.filter(linesUpFigures)) > OVERFULL_SHARE * lineCount(body);
  return [
    header.flatMap((cell) => (isCrammed(cell) ? byColumn(cell, columns) : withoutLines([cell]))),
    lacksWalls || lacksRowRules(body, lattice, sheet)
      ? bodyCells(phraseLines(runsIn(body), sheet), columns, top, sheet)
      : withoutLines(body).map((cell) => (cell.text ? cell : { ...cell, bottom: cell.top })),
  ];
}

/** Whether the rules part only groups of columns: several rows have figures side by side within one. */
function lacksColumnRules(body: RuledCell[], columns: Column[]): boolean {
  const lines = body.flatMap((cell) => cell.lines);
  const sharesColumn = ({ phrases }: PhraseLine): boolean =>
    neighbours(phrases).some(([a, b]) => b.amount && reachOf(columns, a).right === reachOf(columns, b).left);
  return countOf(lines, sharesColumn) > (OVERFULL_SHARE / 2) * lines.length;
}

/** The table that a lattice frames, unless it is a chart or a page's frame. */
export function ruledTable(lattice: Lattice, inside: TextRun[], sheet: Sheet): TablePart | undefined {
  const rows = withoutCaptionAndNotes(cellRows(cellsOf(lattice, inside, sheet)));
  const all = rows.flat();
  if (!isFilledLikeTable(all, lattice, sheet)) return undefined;
  const y0 = lattice.ys[all[0]?.top ?? 0] ?? 0;
  const y1 = lattice.ys[all.reduce((bottom, cell) => Math.max(bottom, cell.bottom), 0) + 1] ?? 0;
  const runs = inside.filter((run) => centreY(run) >= y0 && centreY(run) < y1);
  const upright = runs.filter((run) => !run.angle);
  const columns = neighbours(lattice.xs).map(([x0, x1]) => ({ x0: x0 + WALL, x1: Math.max(x0 + WALL, x1 - WALL) }));
  const headerRows = headerRowCount(rows);
  const [header, body] = [rows.slice(0, headerRows).flat(), rows.slice(headerRows).flat()];
  if (lacksColumnRules(body, columns)) return alignedTable(phraseLines(upright, sheet), sheet);
  // Turned labels are in no line, and would be lost if the lines were read anew.
  const [labels = [], below = []] =
    upright.length < runs.length ? [header, body].map(withoutLines) : readCells(header, body, columns, lattice, sheet);
  return tablePartOf({
    area: unionOf([{ x0: lattice.x0, x1: lattice.x1, y0, y1 }, ...runs]),
    page: sheet.page,
    runs,
    cells: [...labels, ...below],
    columns,
    headerRows: cellRows(labels).length,
    headerStandsOut: standsOut(runsIn(header), runsIn(body), sheet),
    isRuled: true,
  });
}
