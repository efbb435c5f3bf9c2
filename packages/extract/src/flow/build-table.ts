import { checkLimit, type Table, type TableCell } from "@deepread/core";

/** A cell at its place in a grid, counted from 0. */
export interface PlacedCell {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  text: string;
}

/** More rows than this under spanning labels are data, not header. */
const MAX_GUESSED_HEADER_ROWS = 3;

const sortedSet = (numbers: number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);

/** How many of the sorted numbers are below a value. */
function rank(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? value) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first row, and those below it for as long as labels span several columns or reach down. */
function guessHeaderRows(rows: Table["rows"]): number {
  let count = 1;
  for (let index = 0; index < count && index < MAX_GUESSED_HEADER_ROWS; index++) {
    for (const { row_span = 1, col_span } of rows[index]?.cells ?? []) {
      count = Math.max(count, index + row_span, col_span ? index + 2 : 0);
    }
  }
  return count < rows.length && count <= MAX_GUESSED_HEADER_ROWS ? count : Math.min(1, rows.length - 1);
}

/**
 * Leaves out rows and columns in which no text begins, such as spacers; undefined if nothing is left.
 * `firstBodyRow` is where the format says that the header ends.
 */
export function buildTable(cells: PlacedCell[], firstBodyRow?: number): Table | undefined {
  const filled = cells.filter(({ text }) => text !== "");
  if (filled.length === 0) return undefined;
  const keptRows = sortedSet(filled.map(({ row }) => row));
  const keptColumns = sortedSet(filled.map(({ column }) => column));
  const width = keptColumns.length;
  checkLimit("cells", keptRows.length * width);

  // Null marks a place that a span covers.
  const grid: (TableCell | null | undefined)[][] = keptRows.map(() => new Array(width).fill(undefined));
  let covered = 0;
  for (const cell of filled) {
    const [top, bottom] = [rank(keptRows, cell.row), rank(keptRows, cell.row + cell.rowSpan)];
    const [left, right] = [rank(keptColumns, cell.column), rank(keptColumns, cell.column + cell.columnSpan)];
    covered += (bottom - top) * (right - left);
    checkLimit("cells", covered);
    for (const row of grid.slice(top, bottom)) row.fill(null, left, right);
    grid[top]?.splice(left, 1, {
      text: cell.text,
      ...(right - left > 1 && { col_span: right - left }),
      ...(bottom - top > 1 && { row_span: bottom - top }),
    });
  }
  const rows = grid.map((row) => ({ cells: row.filter((cell) => cell !== null).map((cell) => cell ?? { text: "" }) }));
  const declared = firstBodyRow === undefined ? 0 : rank(keptRows, firstBodyRow);
  return { header_rows: declared > 0 && declared < rows.length ? declared : guessHeaderRows(rows), rows };
}
