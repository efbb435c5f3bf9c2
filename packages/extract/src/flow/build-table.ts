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
const MAX_GUESSED_HEADER_ROWS = 4;

/** A number that is data. A year is as often a column's label. */
export const isFigure = (text: string): boolean => /\d/.test(text) && !/\p{L}|^(19|20)\d\d$/u.test(text);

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

/** Null marks a place that a span covers. */
type Grid = (TableCell | null | undefined)[][];

/** The first row, and those below it that label no row but go on labelling the columns. */
function guessHeaderRows(grid: Grid): number {
  const hasFigure = (row: Grid[number] = []): boolean => row.some((cell) => cell && isFigure(cell.text));
  const isLabels = (index: number): boolean => {
    const [above = [], row = []] = [grid[index - 1], grid[index]];
    if (hasFigure(row)) return false;
    const dividesSpan = above.some((cell, column) => cell?.col_span && row[column + 1]);
    const leadsToFigures = hasFigure(grid[index + 1]);
    const labelsRow = row[0] && !/^[(（].*[)）]$/.test(row[0].text);
    if (!labelsRow) return dividesSpan || leadsToFigures || !above[0];
    return (dividesSpan && !above[0]) || (leadsToFigures && row.filter(Boolean).length > above.filter(Boolean).length);
  };
  let count = 1;
  while (count <= MAX_GUESSED_HEADER_ROWS && count < grid.length && isLabels(count)) count++;
  return count < grid.length && count <= MAX_GUESSED_HEADER_ROWS ? count : Math.min(1, grid.length - 1);
}

/**
 * Where columns begin. Tables made for print indent a figure or a label by starting it one column later; two columns
 * are one if a cell spans both and no row has a cell in each.
 */
function columnStarts(cells: PlacedCell[]): number[] {
  const starts: number[] = [];
  let rowsTaken = new Set<number>();
  let reach = 0;
  for (const [column, own] of [...Map.groupBy(cells, (cell) => cell.column)].sort(([a], [b]) => a - b)) {
    if (column >= reach || own.some(({ row, rowSpan }) => rowSpan > 1 || rowsTaken.has(row))) {
      starts.push(column);
      [rowsTaken, reach] = [new Set(), 0];
    }
    for (const { row, rowSpan, columnSpan } of own) {
      rowsTaken.add(row);
      // Rows that a span reaches down into are taken too, and not worth counting.
      reach = rowSpan > 1 || reach < 0 ? -1 : Math.max(reach, column + columnSpan);
    }
  }
  return starts;
}

/**
 * Leaves out rows and columns in which no text begins, such as spacers; undefined if nothing is left.
 * `firstBodyRow` is where the format says that the header ends.
 */
export function buildTable(cells: PlacedCell[], firstBodyRow?: number): Table | undefined {
  const filled = cells.filter(({ text }) => text !== "");
  if (filled.length === 0) return undefined;
  const keptRows = sortedSet(filled.map(({ row }) => row));
  const keptColumns = columnStarts(filled);
  checkLimit("cells", keptRows.length * keptColumns.length);

  const grid: Grid = keptRows.map(() => new Array(keptColumns.length).fill(undefined));
  const boxes = filled.map(({ row, column, rowSpan, columnSpan, text }) => {
    const cell: TableCell = { text };
    const [top, left] = [rank(keptRows, row), rank(keptColumns, column + 1) - 1];
    const line = grid[top];
    if (line) line[left] = cell;
    return { cell, top, left, bottom: rank(keptRows, row + rowSpan), right: rank(keptColumns, column + columnSpan) };
  });
  // A span stops short of any other cell, so that overlapping ones in a faulty file hide no text.
  for (const { cell, top, left, bottom, right } of boxes) {
    let [end, below] = [left + 1, top + 1];
    while (end < right && grid[top]?.[end] === undefined) end++;
    grid[top]?.fill(null, left + 1, end);
    while (below < bottom && grid[below]?.slice(left, end).every((place) => place === undefined)) {
      grid[below++]?.fill(null, left, end);
    }
    if (end - left > 1) cell.col_span = end - left;
    if (below - top > 1) cell.row_span = below - top;
  }
  const rows = grid.map((row) => ({ cells: row.filter((cell) => cell !== null).map((cell) => cell ?? { text: "" }) }));
  const declared = firstBodyRow === undefined ? 0 : rank(keptRows, firstBodyRow);
  return { header_rows: declared > 0 && declared < rows.length ? declared : guessHeaderRows(grid), rows };
}
