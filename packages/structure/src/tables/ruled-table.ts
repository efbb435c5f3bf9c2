import { type TextRun, unionOf } from "@deepread/core";
import { type Fragment, fragmentOf } from "./fragment.ts";
import type { PlacedCell } from "./grid.ts";
import { type Compartment, compartmentAt, type Lattice } from "./lattices.ts";
import { centreX, centreY, countOf, neighbours, shareOf, widthOf } from "./measures.ts";
import { lineText, type PhraseLine, phraseLines, runsOf } from "./phrases.ts";
import { lengthWithin, strokesBetween } from "./rulings.ts";
import { isDrawnOn, type Sheet, standsOut } from "./sheet.ts";
import { isCaption, isFigure, isUnits, isYear, joinWrapped } from "./wording.ts";

interface RuledCell extends PlacedCell {
  lines: PhraseLine[];
}

/** In points: a narrower compartment is padding, for not even a letter fits. */
const NARROWEST_CELL = 7;
/** A chart's grid holds a few labels; a form still to be filled in has its header and its stub. */
const LEAST_FILLED_SHARE = 0.25;
const WELL_FILLED_SHARE = 0.7;
/** A compartment with more lines is a column of a framed page. */
const MOST_LINES_IN_CELL = 45;
const MOST_HEADER_ROWS = 4;

function cellsOf(lattice: Lattice, runs: TextRun[], sheet: Sheet): RuledCell[] {
  const contents = Map.groupBy(runs, (run) => compartmentAt(lattice, centreX(run), centreY(run)));
  const isRoomy = ({ top, bottom, left, right }: Compartment): boolean =>
    (lattice.xs[right + 1] ?? 0) - (lattice.xs[left] ?? 0) >= NARROWEST_CELL &&
    (lattice.ys[bottom + 1] ?? 0) - (lattice.ys[top] ?? 0) >= NARROWEST_CELL;
  return [...new Set(lattice.places.flat())].flatMap((compartment) => {
    const lines = phraseLines(contents.get(compartment) ?? [], sheet.fromOcr);
    return lines.length > 0 || isRoomy(compartment)
      ? [{ ...compartment, lines, text: joinWrapped(lines.map(lineText)) }]
      : [];
  });
}

/** Whether the rules part only groups of rows or of columns, so that alignment says more than they do. */
function isSparselyRuled(filled: RuledCell[], lattice: Lattice, sheet: Sheet): boolean {
  const figureLines = (cell: RuledCell): number =>
    countOf(cell.lines, (line) => line.phrases.every(({ text }) => isFigure(text)));
  const isSeveralCells = (cell: RuledCell): boolean =>
    (figureLines(cell) >= 2 && figureLines(cell) * 2 > cell.lines.length && !isFigure(cell.text)) ||
    cell.lines.some((line) => line.phrases.length > 1 && line.phrases.slice(1).some((phrase) => phrase.amount));
  const lineCount = (cells: RuledCell[]): number => cells.reduce((sum, cell) => sum + cell.lines.length, 0);
  if (lineCount(filled.filter(isSeveralCells)) > 0.2 * lineCount(filled)) return true;
  const stripes = strokesBetween(sheet.shadeEdges, lattice.y0, lattice.y1).filter(
    (edge) => lengthWithin(edge, lattice.x0, lattice.x1) > 0.9 * widthOf(lattice),
  );
  return stripes.length > 2 * lattice.ys.length;
}

function headerRowCount(cells: RuledCell[]): number {
  const rows = [...Map.groupBy(cells, (cell) => cell.top).values()];
  const hasAmount = (row: RuledCell[]): boolean =>
    row.some(({ text, left }) => left > 0 && isFigure(text) && !isYear(text));
  const [first] = rows;
  if (!first || rows.length < 2 || (hasAmount(first) && !first.every(({ lines }) => lines[0]?.phrases[0].bold ?? true)))
    return 0;
  let count = 1;
  const goesOn = (row: RuledCell[]): boolean => {
    const above = rows.slice(0, count).flat();
    const isUnderSpan = ({ left, right }: RuledCell): boolean =>
      rows[count - 1]?.some(
        (cell) => cell.left <= left && cell.right >= right && cell.right - cell.left > right - left,
      ) ?? false;
    return above.some((cell) => cell.bottom >= (row[0]?.top ?? 0))
      ? row.some(isUnderSpan)
      : !hasAmount(row) && countOf(row, isUnderSpan) > 1;
  };
  while (count < Math.min(MOST_HEADER_ROWS, rows.length - 1) && goesOn(rows[count] ?? [])) count++;
  return count;
}

/** A caption or a line of units that shares the table's frame is left on the page, to be read as any other. */
function withoutCaption(cells: RuledCell[]): RuledCell[] {
  const [first, second] = cells;
  const standsAlone = first && second && second.top > first.bottom;
  return standsAlone && (isCaption(first.text) || isUnits(first.text)) ? withoutCaption(cells.slice(1)) : cells;
}

/** In ems: a cell's padding, and the letter that did not fit. */
const SLACK = 2.4;

const fillsWidth = (line: PhraseLine | undefined, { left, right }: Compartment, { xs }: Lattice): boolean =>
  line !== undefined && (xs[right + 1] ?? 0) - (xs[left] ?? 0) - widthOf(line) < SLACK * line.size;

/** The table that a lattice frames, unless it is a chart, a page's frame, or ruled too sparsely to go by. */
export function ruledTable(lattice: Lattice, runs: TextRun[], sheet: Sheet): Fragment | undefined {
  const cells = withoutCaption(cellsOf(lattice, runs, sheet));
  const filled = cells.filter((cell) => cell.text);
  const filledRows = [...Map.groupBy(filled, (cell) => cell.top).values()];
  if (!filledRows.some((row) => row.length >= 2) || filled.length < 3) return undefined;
  const leastFilled = isDrawnOn(sheet, lattice) ? WELL_FILLED_SHARE : LEAST_FILLED_SHARE;
  if (filled.length < leastFilled * cells.length || filled.some(({ lines }) => lines.length > MOST_LINES_IN_CELL))
    return undefined;
  const crossesWall = ({ lines, left, right }: RuledCell): boolean =>
    lines.some(({ x0, x1, size }) => x0 < (lattice.xs[left] ?? 0) - size || x1 > (lattice.xs[right + 1] ?? 0) + size);
  if (shareOf(filled, crossesWall) > LEAST_FILLED_SHARE || isSparselyRuled(filled, lattice, sheet)) return undefined;
  const taken = filled.flatMap(({ lines }) => lines.flatMap((line) => line.runs));
  const frame = { x0: lattice.x0, x1: lattice.x1, y0: lattice.ys[cells[0]?.top ?? 0] ?? 0, y1: lattice.y1 };
  const headerRows = headerRowCount(cells);
  const bodyTop = [...new Set(cells.map((cell) => cell.top))][headerRows] ?? 0;
  const [header = [], body = []] = [true, false].map((isHeader) =>
    runsOf(cells.filter(({ top }) => top < bodyTop === isHeader).flatMap(({ lines }) => lines)),
  );
  return fragmentOf({
    area: unionOf([frame, ...taken]),
    page: sheet.page,
    runs: taken,
    cells: cells.map(({ lines, ...cell }) => ({ ...cell, isFull: fillsWidth(lines.at(-1), cell, lattice) })),
    columns: neighbours(lattice.xs).map(([x0, x1]) => ({ x0, x1 })),
    headerRows,
    headerStandsOut: standsOut(header, body, sheet),
    isRuled: true,
  });
}
