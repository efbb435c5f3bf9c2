import { buildTable, isFigure, type PlacedCell } from "./build-table.ts";
import type { Flow } from "./flow.ts";

type Row = [PlacedCell, ...PlacedCell[]];

/** Lines above a table beyond these are text of their own, not its title and units. */
const MAX_CAPTION_LINES = 3;
const MAX_CAPTION_LENGTH = 200;

const rowsOf = (cells: PlacedCell[]): Row[] => [...Map.groupBy(cells, ({ row }) => row).values()] as Row[];

/** Whether a row after a blank one heads a new table: it has words or years where the last row had figures. */
function startsTable(row: Row, last: Row, columns: Set<number>): boolean {
  if (row.some(({ text }) => isFigure(text))) return false;
  const figures = new Set(last.filter(({ text }) => isFigure(text)).map(({ column }) => column));
  const underFigures = row.filter(({ column }) => figures.has(column)).length;
  return (
    underFigures > 0 ||
    row.some(({ column }) => !columns.has(column)) ||
    row.length < Math.min(columns.size - 1, last.length)
  );
}

/** Cuts rows at those blank rows after which another table begins. A blank row alone is often only spacing. */
function stackedBlocks(rows: Row[]): Row[][] {
  const blocks: Row[][] = [];
  let columns = new Set<number>();
  let lastWide: Row | undefined;
  /** Where in the present block the first blank row since `lastWide` lies. */
  let gap: number | undefined;
  let bottom = Number.POSITIVE_INFINITY;
  let block: Row[] = [];
  for (const row of rows) {
    if (lastWide && row[0].row > bottom) gap ??= block.length;
    if (row.length > 1) {
      if (lastWide && gap !== undefined && startsTable(row, lastWide, columns)) {
        blocks.push(block.slice(0, gap));
        block = block.slice(gap);
        columns = new Set();
      }
      for (const { column } of row) columns.add(column);
      [lastWide, gap] = [row, undefined];
    }
    block.push(row);
    bottom = row.reduce((lowest, cell) => Math.max(lowest, cell.row + cell.rowSpan), 0);
  }
  return [...blocks, block.slice(0, gap), block.slice(gap ?? block.length)].filter(({ length }) => length > 0);
}

/** Cuts at blank columns, unless figures follow: statements leave a blank column between labels and their figures. */
function adjacentBlocks(cells: PlacedCell[]): PlacedCell[][] {
  const runs: { cells: PlacedCell[][]; end: number }[] = [];
  for (const [column, own] of [...Map.groupBy(cells, (cell) => cell.column)].sort(([a], [b]) => a - b)) {
    const end = own.reduce((last, cell) => Math.max(last, column + cell.columnSpan), 0);
    const run = runs.at(-1);
    if (run && column <= run.end) {
      run.cells.push(own);
      run.end = Math.max(run.end, end);
    } else runs.push({ cells: [own], end });
  }
  const blocks: PlacedCell[][][] = [];
  for (const { cells: columns } of runs) {
    const block = blocks.at(-1);
    const first = columns[0] ?? [];
    const startsWithLabels = first.filter(({ text }) => /\p{L}/u.test(text)).length * 2 > first.length;
    const isBeside =
      block && columns.length > 1 && block.length > 1 && (startsWithLabels || first[0]?.row !== block[0]?.[0]?.row);
    if (block && !isBeside) for (const column of columns) block.push(column);
    else blocks.push(columns);
  }
  return blocks.map((columns) => columns.flat().sort((a, b) => a.row - b.row || a.column - b.column));
}

function addBlock(flow: Flow, rows: Row[]): void {
  const top = rows.findIndex(({ length }) => length > 1);
  const left = rows.slice(top).reduce((least, [{ column }]) => Math.min(least, column), Number.POSITIVE_INFINITY);
  // A lone label that spans later columns heads them, and belongs to the table.
  const above = rows[top - 1]?.[0];
  const start =
    top < 0 ? rows.length : top - Number(above !== undefined && above.column > left && above.columnSpan > 1);
  const lines = rows.slice(0, start).map(([{ text }]) => text);
  const blankRows = (rows[start]?.[0].row ?? Number.POSITIVE_INFINITY) - (rows[start - 1]?.[0].row ?? 0) - 1;
  const isCaption = blankRows <= 1 && lines.length <= MAX_CAPTION_LINES && lines.join("").length <= MAX_CAPTION_LENGTH;
  if (!isCaption) for (const line of lines) flow.text(line);
  flow.table(buildTable(rows.slice(start).flat()), isCaption ? lines.join("\n") : "");
}

/** Adds the tables, titles and notes that stand on a sheet. `cells` are those that hold something, row by row. */
export function addGrid(flow: Flow, cells: PlacedCell[]): void {
  for (const band of stackedBlocks(rowsOf(cells))) {
    for (const side of adjacentBlocks(band.flat())) {
      for (const block of stackedBlocks(rowsOf(side))) addBlock(flow, block);
    }
  }
}
