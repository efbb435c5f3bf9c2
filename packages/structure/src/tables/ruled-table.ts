import { type TextRun, unionOf } from "@deepread/core";
import { alignedTable } from "./aligned-table.ts";
import { cellRows, type Fragment, fragmentOf } from "./fragment.ts";
import type { PlacedCell } from "./grid.ts";
import { headerCells } from "./header.ts";
import type { Lattice } from "./lattices.ts";
import { centreY, countOf, neighbours, shareOf, widthOf } from "./measures.ts";
import { phraseLines, runsOf } from "./phrases.ts";
import { bodyCells } from "./rows.ts";
import { cellsOf, type RuledCell } from "./ruled-cells.ts";
import { lengthWithin, strokesBetween } from "./rulings.ts";
import { isChartArea, isDrawnOn, type Sheet, standsOut } from "./sheet.ts";
import {
  endsMidPhrase,
  hasCjk,
  isAmount,
  isBullet,
  isCaption,
  isFigure,
  isUnits,
  startsInLowerCase,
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

/** Whether a row of compartments holds several rows of words: its cells' lines stand level, and none wraps. */
function stacksWords(row: RuledCell[]): boolean {
  const [first, ...others] = row.filter(({ lines }) => lines.length > 0);
  if (!first || others.length === 0 || first.lines.length < 3 || hasCjk(first.text)) return false;
  const wraps = neighbours(first.lines.map((line) => line.phrases[0].text)).some(
    ([above, below]) =>
      endsMidPhrase(above) || isBullet(below.charAt(0)) || startsInLowerCase(below) !== startsInLowerCase(above),
  );
  const tops = new Set(first.lines.map(({ middle }) => Math.round(middle / 2)));
  const isLevel = ({ lines }: RuledCell): boolean =>
    lines.length > 1 && shareOf(lines, ({ middle }) => tops.has(Math.round(middle / 2))) > 0.7;
  return !wraps && shareOf(others, isLevel) > 0.6;
}

/** Whether the rules part only groups of rows. */
function lacksRowRules(body: RuledCell[], lattice: Lattice, sheet: Sheet): boolean {
  const rows = cellRows(body);
  const overfull = rows.filter((row) => row.some(stacksFigures) || (rows.length <= 2 && stacksWords(row)));
  const stripes = strokesBetween(sheet.shadeEdges, lattice.y0, lattice.y1).filter(
    (edge) => lengthWithin(edge, lattice.x0, lattice.x1) > 0.9 * widthOf(lattice),
  );
  return lineCount(overfull.flat()) > 2 * OVERFULL_SHARE * lineCount(body) || stripes.length > 2 * lattice.ys.length;
}

function headerRowCount(rows: RuledCell[][]): number {
  const hasAmount = (row: RuledCell[]): boolean =>
    row.some(
      (cell) =>
        cell.left > 0 &&
        (isAmount(cell.text) || linesUpFigures(cell) || (stacksFigures(cell) && cell.lines.length > 2)),
    );
  const [first] = rows;
  if (!first || rows.length < 2) return 0;
  if (hasAmount(first) && !first.every(({ lines }) => lines.length < 3 && (lines[0]?.phrases[0].bold ?? true)))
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
  const start = rows.findIndex((row) => !isCaption(loneText(row)) && !isUnits(loneText(row)));
  const hasNotes =
    /^(?:notes?|sources?)\s?:|^(?:\d|n\/a)\s\w.{40}/i.test(loneText(rows.at(-1))) && rows.at(-1)?.[0]?.left === 0;
  return rows.slice(Math.max(start, 0), hasNotes ? -1 : undefined);
}

/** Whether a compartment over several columns holds a label for each of them. */
const isCrammed = ({ left, right, lines }: RuledCell): boolean =>
  right > left &&
  lines.some(({ phrases }) => phrases.length === right - left + 1 && phrases.every(({ text }) => text.length > 1));

function isFilledLikeTable(cells: RuledCell[], lattice: Lattice, sheet: Sheet): boolean {
  const filled = cells.filter((cell) => cell.text);
  const isArt = isDrawnOn(sheet, lattice) || isChartArea(sheet, lattice);
  const crossesWall = ({ lines, left, right }: RuledCell): boolean =>
    lines.some(({ x0, x1, size }) => x0 < (lattice.xs[left] ?? 0) - size || x1 > (lattice.xs[right + 1] ?? 0) + size);
  return (
    cellRows(filled).some((row) => row.length >= 2 || row.some(isCrammed)) &&
    // The boxes of a diagram hold single letters.
    countOf(filled, ({ text }) => /\p{L}{3}|\p{Lo}/u.test(text) || isFigure(text)) >=
      Math.max(2, LEAST_FILLED_SHARE * filled.length) &&
    filled.length >= (isArt ? WELL_FILLED_SHARE : LEAST_FILLED_SHARE) * cells.length &&
    shareOf(filled, crossesWall) <= LEAST_FILLED_SHARE &&
    (filled.some(stacksFigures) || filled.every(({ lines }) => lines.length <= MOST_LINES_IN_CELL))
  );
}

/** Any row numbers will do for a header that is read anew, so long as they come before the body's. */
const HEADER_OFFSET = -100;
const aboveBody = (cell: PlacedCell): PlacedCell => ({
  ...cell,
  top: cell.top + HEADER_OFFSET,
  bottom: cell.bottom + HEADER_OFFSET,
});

/** The table that a lattice frames, unless it is a chart or a page's frame. Where rules are left out, alignment parts the cells. */
export function ruledTable(lattice: Lattice, inside: TextRun[], sheet: Sheet): Fragment | undefined {
  const rows = withoutCaptionAndNotes(cellRows(cellsOf(lattice, inside, sheet)));
  const all = rows.flat();
  if (!isFilledLikeTable(all, lattice, sheet)) return undefined;
  const y0 = lattice.ys[all[0]?.top ?? 0] ?? 0;
  const y1 = lattice.ys[all.reduce((bottom, cell) => Math.max(bottom, cell.bottom), 0) + 1] ?? 0;
  const runs = inside.filter((run) => centreY(run) >= y0 && centreY(run) < y1);
  const columns = neighbours(lattice.xs).map(([x0, x1]) => ({ x0: x0 + WALL, x1: Math.max(x0 + WALL, x1 - WALL) }));
  const headerRows = headerRowCount(rows);
  const [header, body] = [rows.slice(0, headerRows).flat(), rows.slice(headerRows).flat()];
  const runsIn = (cells: RuledCell[]): TextRun[] => runsOf(cells.flatMap(({ lines }) => lines));
  const lacksWalls = (cells: RuledCell[]): boolean =>
    lineCount(cells.filter(linesUpFigures)) > OVERFULL_SHARE * lineCount(body);
  const isUpright = runs.every((run) => !run.angle);
  if (lacksWalls(body.filter(({ left, right }) => left === right)) || (headerRows === 0 && lacksWalls(body))) {
    return alignedTable(
      phraseLines(
        runs.filter((run) => !run.angle),
        sheet,
      ),
      sheet,
    );
  }
  const plain = (cells: RuledCell[]): PlacedCell[] => cells.map(({ lines: _, ...cell }) => cell);

  const labels =
    isUpright && header.some(isCrammed)
      ? headerCells(phraseLines(runsIn(header), sheet), lattice.ys[body[0]?.top ?? 0] ?? 0, columns, sheet).map(
          aboveBody,
        )
      : plain(header);
  const below =
    isUpright && (lacksWalls(body) || lacksRowRules(body, lattice, sheet))
      ? bodyCells(phraseLines(runsIn(body), sheet), columns, body[0]?.top ?? 0, sheet)
      : plain(body).map((cell) => (cell.text ? cell : { ...cell, bottom: cell.top }));
  return fragmentOf({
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
