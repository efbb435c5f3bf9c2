import { unionOf } from "@deepread/core";

import { columnsOf } from "./columns.ts";
import { type Fragment, fragmentOf } from "./fragment.ts";
import { headerCells, headerLineCount } from "./header.ts";
import { isTable } from "./look-alikes.ts";
import { type PhraseLine, runsOf } from "./phrases.ts";
import { bodyCells } from "./rows.ts";
import { type Sheet, standsOut } from "./sheet.ts";

/** Wider than any printed table; more are the letters of a map or a puzzle. */
const MOST_COLUMNS = 80;

/** The table that the lines make by their alignment, helped by whatever rules and shading there are. */
export function alignedTable(lines: PhraseLine[], sheet: Sheet): Fragment | undefined {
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
  const runs = runsOf(lines);
  const headerStandsOut = standsOut(runsOf(headerLines), runsOf(bodyLines), sheet);
  const cells = [...header, ...body];
  return fragmentOf({
    area: unionOf(runs),
    page: sheet.page,
    runs,
    cells,
    columns,
    headerRows,
    headerStandsOut,
    isRuled: false,
  });
}
