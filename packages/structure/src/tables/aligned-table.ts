import { unionOf } from "@deepread/core";
import type { TableRegion } from "../layout/model.ts";
import { columnsOf } from "./columns.ts";
import { rowsOf } from "./grid.ts";
import { headerCells, headerLineCount } from "./header.ts";
import { isTable } from "./look-alikes.ts";
import type { PhraseLine } from "./phrases.ts";
import { bodyCells } from "./rows.ts";
import type { Sheet } from "./sheet.ts";

/** Wider than any printed table; more are the letters of a map or a puzzle. */
const MOST_COLUMNS = 80;

/** The table that the lines make by their alignment, helped by whatever rules and shading there are. */
export function alignedTable(lines: PhraseLine[], sheet: Sheet): TableRegion | undefined {
  const split = headerLineCount(lines, sheet);
  const [headerLines, bodyLines] = [lines.slice(0, split), lines.slice(split)];
  const [firstOfBody] = bodyLines;
  if (!firstOfBody || lines.length < 2) return undefined;
  const columns = columnsOf(headerLines, bodyLines);
  if (columns.length > MOST_COLUMNS) return undefined;
  const header = headerCells(headerLines, firstOfBody.middle, columns, sheet);
  const headerRows = new Set(header.map((cell) => cell.top)).size;
  const body = bodyCells(bodyLines, columns, headerRows, sheet);
  if (!isTable({ lines, columns, header, body }, sheet)) return undefined;
  const runs = lines.flatMap((line) => line.runs);
  const table = { header_rows: headerRows, rows: rowsOf([...header, ...body], sheet.page) };
  return { ...unionOf(runs), page: sheet.page, table, runs };
}
