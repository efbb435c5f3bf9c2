import type { Rect, TextRun } from "@deepread/core";
import type { TableRegion } from "../layout/model.ts";
import type { Column } from "./columns.ts";
import { type PlacedCell, rowsOf } from "./grid.ts";

/** A table on one page, with what it takes to tell whether it goes on from the page before. */
export interface TablePart extends TableRegion {
  cells: PlacedCell[];
  /** Between rules if `isRuled`, else as wide as their text. */
  columns: Column[];
  isRuled: boolean;
  /** Bold type or shading sets the header off. Without it, a first row of words may be a row like any other. */
  headerStandsOut: boolean;
}

export const isTablePart = (region: TableRegion | undefined): region is TablePart =>
  region !== undefined && "cells" in region;

interface Findings extends Pick<TablePart, "page" | "cells" | "columns" | "isRuled" | "headerStandsOut"> {
  area: Rect;
  runs: TextRun[];
  headerRows: number;
}

export function tablePartOf({ area, headerRows, ...findings }: Findings): TablePart {
  const table = { header_rows: headerRows, rows: rowsOf(findings.cells, () => findings.page) };
  return { ...findings, ...area, table };
}

/** The cells of each row, top to bottom and left to right. */
export const cellRows = <Cell extends PlacedCell>(cells: Cell[]): Cell[][] => [
  ...Map.groupBy(
    cells.toSorted((a, b) => a.top - b.top || a.left - b.left),
    (cell) => cell.top,
  ).values(),
];
