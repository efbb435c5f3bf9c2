import { centreX } from "@deepread/core";
import { countOf, neighbours, shareOf } from "../collections.ts";
import { fold, startsInLowerCase } from "../text.ts";
import type { Column } from "./columns.ts";
import type { PlacedCell } from "./grid.ts";
import { cellRows, type TablePart } from "./table-part.ts";
import { isAmount, isFigure, joinWrapped, opensItem, withoutContinued } from "./wording.ts";

/** What a later page adds to a table. */
export interface Sequel {
  /** In the columns of the table's first page. */
  rows: PlacedCell[][];
  repeatedHeader: PlacedCell[][];
}

const REPEATED_ROW_COUNTS = [1, 2, 3, 4, 5];
/** OCR misreads a few letters of a header, differently on each page. */
const LEAST_SHARED_LETTERS = 0.85;
/** In points: how far a border may move from one page to the next. */
const BORDER_DRIFT = 6;

function readAlike(a: PlacedCell[], b: PlacedCell[]): boolean {
  const [first = "", second = ""] = [a, b].map((row) => fold(row.map(({ text }) => withoutContinued(text)).join("")));
  if (first === second) return true;
  if (first.replace(/\D/g, "") !== second.replace(/\D/g, "")) return false;
  const pairs = (text: string): string[] => neighbours([...text]).map((pair) => pair.join(""));
  const known = new Set(pairs(first));
  const shared = countOf(pairs(second), (pair) => known.has(pair));
  return shared >= LEAST_SHARED_LETTERS * (Math.max(first.length, second.length) - 1);
}

/** How many of the later rows say again what the first rows said. */
function repeatedRowCount(first: PlacedCell[][], later: PlacedCell[][], headerRows: number): number {
  const header = first.slice(0, Math.max(headerRows, 1)).flat();
  const inAnyOrder = (cells: PlacedCell[]): PlacedCell[] => cells.toSorted((a, b) => a.text.localeCompare(b.text));
  const overColumns = (cells: PlacedCell[]): PlacedCell[] => cells.filter(({ left, text }) => left > 0 && text);
  // The likeliest count goes first, since a header nearly matches one that lacks a short row.
  for (const count of [headerRows, ...REPEATED_ROW_COUNTS].filter((count) => count > 0 && count <= later.length)) {
    const cells = later.slice(0, count).flat();
    if (readAlike(header, cells) || readAlike(inAnyOrder(header), inAnyOrder(cells))) return count;
    const lacksStub = cells.every(({ left, text }) => left > 0 || !text);
    if (lacksStub && overColumns(header).length > 1 && readAlike(overColumns(header), overColumns(cells))) return count;
  }
  return 0;
}

function hasOwnHeader({ table, headerStandsOut }: TablePart, rows: PlacedCell[][]): boolean {
  const labels = rows
    .slice(0, table.header_rows)
    .flat()
    .filter(({ text }) => text);
  if (headerStandsOut && labels.length > 1) return true;
  const body = Map.groupBy(rows.slice(table.header_rows).flat(), (cell) => cell.left);
  const ofAmounts = [...body].filter(([left, cells]) => left > 0 && shareOf(cells, ({ text }) => isAmount(text)) > 0.5);
  const isLabelled = (column: number): boolean =>
    labels.some(
      ({ left, right, text }) => left <= column && column <= right && !isAmount(text) && /\p{L}|\d{4}/u.test(text),
    );
  return shareOf(ofAmounts, ([column]) => isLabelled(column)) > 0.5;
}

// A table's box is as the page shows it, which may be sideways; its columns are as it is read.
const leftOf = ({ columns }: TablePart): number => columns[0]?.x0 ?? 0;
const rightOf = ({ columns }: TablePart): number => columns.at(-1)?.x1 ?? 0;

type Placing = (cell: PlacedCell) => PlacedCell | undefined;

/** Facing pages have different margins, so the later page is tried both as it lies and moved under the first. */
const shiftsOf = (first: TablePart, later: TablePart): number[] => [
  0,
  leftOf(first) - leftOf(later),
  rightOf(first) - rightOf(later),
];

const byBorders =
  (first: TablePart, later: TablePart, shift: number): Placing =>
  (cell) => {
    const isAt = (border: number, own = Infinity): boolean => Math.abs(border - own - shift) < BORDER_DRIFT;
    const left = first.columns.findIndex(({ x0 }) => isAt(x0, later.columns[cell.left]?.x0));
    const right = first.columns.findLastIndex(({ x1 }) => isAt(x1, later.columns[cell.right]?.x1));
    return left >= 0 && right >= left ? { ...cell, left, right } : undefined;
  };

function byOverlap(first: TablePart, later: TablePart, shift: number): Placing {
  const overlap = (a: Column, b: Column): number => Math.min(a.x1, b.x1 + shift) - Math.max(a.x0, b.x0 + shift);
  const places = later.columns.map((column) => {
    const overlaps = first.columns.map((other) => overlap(other, column));
    const most = Math.max(...overlaps);
    return most > -BORDER_DRIFT ? overlaps.indexOf(most) : -1;
  });
  const fits = !places.includes(-1) && neighbours(places).every(([a, b]) => a < b);
  return (cell) => (fits ? { ...cell, left: places[cell.left] ?? 0, right: places[cell.right] ?? 0 } : undefined);
}

/** A column that moves by less than one part in so many of the table's width is the same column, sized anew. */
const DRIFT_PARTS = 12;

/** Under the same header, or at the same width, columns may be sized anew on each page. */
function isSameShape(first: TablePart, later: TablePart, repeatsHeader: boolean): boolean {
  if (first.columns.length !== later.columns.length) return false;
  const width = rightOf(first) - leftOf(first);
  const drift = (column: Column, index: number): number =>
    Math.abs(centreX(column) - leftOf(first) - (centreX(later.columns[index] ?? column) - leftOf(later)));
  return repeatsHeader || first.columns.every((column, index) => drift(column, index) < width / DRIFT_PARTS);
}

/** The rows that `later` adds to the table that begins with `first`, if it is the same table. */
export function sequelOf(first: TablePart, later: TablePart, saysContinued: boolean): Sequel | undefined {
  const rows = cellRows(later.cells);
  const repeated = repeatedRowCount(cellRows(first.cells), rows, first.table.header_rows);
  const awaitsHeader = first.table.header_rows > first.table.rows.length;
  if (repeated === 0 && !awaitsHeader && hasOwnHeader(later, rows)) return undefined;
  const [repeatedHeader, added] = [rows.slice(0, repeated), rows.slice(repeated)];
  const placeBy = first.isRuled && later.isRuled ? byBorders : byOverlap;
  const placings = shiftsOf(first, later).map((shift) => placeBy(first, later, shift));
  if (isSameShape(first, later, repeated > 0 || saysContinued)) placings.unshift((cell) => cell);
  for (const place of placings) {
    const placed = added.map((row) => row.flatMap((cell) => place(cell) ?? []));
    if (placed.every((row, index) => row.length === added[index]?.length)) return { rows: placed, repeatedHeader };
  }
  return undefined;
}

/** The cells above with the rest of their text, if `row` is only what the page break cut off them. */
export function mendedCells(above: PlacedCell[], row: PlacedCell[]): Map<PlacedCell, string> | undefined {
  const mended = new Map<PlacedCell, string>();
  const filled = row.filter(({ text }) => text);
  const isPartial = filled.length < countOf(above, ({ text }) => text);
  for (const { left, right, text } of filled) {
    const upper = above.find((cell) => cell.left === left && cell.right === right);
    if (!upper?.text) return undefined;
    const whole = joinWrapped([upper.text, text]);
    const wraps = upper.isFull && !/[:：]$/.test(text);
    const runsOn = isFigure(upper.text)
      ? wraps && isFigure(whole)
      : startsInLowerCase(text)
        ? isPartial || !startsInLowerCase(upper.text)
        : wraps && (isPartial || (filled.length === 1 && row.length > 1 && !opensItem(text)));
    if (!runsOn) return undefined;
    mended.set(upper, whole);
  }
  return mended.size > 0 ? mended : undefined;
}

/** A ruled header that the page break parted from its lower rows and its body, put back on top of them. */
export function headedBy(top: TablePart, later: TablePart): TablePart | undefined {
  const isHeaderAlone =
    top.isRuled &&
    later.isRuled &&
    top.table.rows.length === 1 &&
    !top.cells.some(({ text, left }) => left > 0 && isAmount(text));
  if (!isHeaderAlone || top.columns.length >= later.columns.length) return undefined;
  const cells = top.cells.flatMap((cell) => byBorders(later, top, leftOf(later) - leftOf(top))(cell) ?? []);
  if (cells.length < top.cells.length) return undefined;
  const isHeader = hasOwnHeader(later, cellRows(later.cells));
  const headerRows = 1 + (isHeader ? later.table.header_rows : 0);
  return { ...top, cells, columns: later.columns, table: { ...top.table, header_rows: headerRows } };
}
