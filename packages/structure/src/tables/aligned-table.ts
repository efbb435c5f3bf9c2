import { unionOf } from "@deepread/core";
import { countOf } from "../collections.ts";
import { columnsOf, cutAtGutters } from "./columns.ts";
import type { Draft } from "./evidence.ts";
import { headerCells } from "./header.ts";
import { headerLineCount } from "./header-lines.ts";
import { isTable, isTableInFrame } from "./is-table.ts";
import { type PhraseLine, runsOf } from "./phrases.ts";
import { bodyCells } from "./rows.ts";
import { isChartArea, isDrawnOn, type Sheet, standsOut } from "./sheet.ts";
import { cellRows, type TablePart, tablePartOf } from "./table-part.ts";

/** Wider than any printed table; more are the letters of a map or a puzzle. */
const MOST_COLUMNS = 80;

function tableOf(lines: PhraseLine[], sheet: Sheet, accepts: (draft: Draft) => boolean): TablePart | undefined {
  if (lines.some(({ phrases }) => phrases.length > MOST_COLUMNS)) return undefined;
  const split = headerLineCount(lines, sheet);
  const [headerLines, bodyLines] = [lines.slice(0, split), lines.slice(split)];
  const [firstOfBody] = bodyLines;
  if (!firstOfBody) return undefined;
  const columns = columnsOf(headerLines, bodyLines);
  if (columns.length > MOST_COLUMNS) return undefined;
  const cut = (line: PhraseLine): PhraseLine => cutAtGutters(line, columns);
  const header = headerCells(headerLines.map(cut), firstOfBody.middle, columns, sheet);
  const headerRows = cellRows(header).length;
  const body = bodyCells(bodyLines.map(cut), columns, headerRows, sheet);
  if (!accepts({ lines, columns, header, body })) return undefined;
  const runs = runsOf(lines);
  return tablePartOf({
    area: unionOf(runs),
    page: sheet.page,
    runs,
    cells: [...header, ...body],
    columns,
    headerRows,
    headerStandsOut: standsOut(runsOf(headerLines), runsOf(bodyLines), sheet),
    isRuled: false,
  });
}

/** The table that the lines make by their alignment, helped by whatever rules and shading there are. */
export const alignedTable = (lines: PhraseLine[], sheet: Sheet): TablePart | undefined =>
  // Most candidates are one line with a wide gap in it.
  lines.length > 1 || countOf(lines[0]?.phrases ?? [], ({ amount }) => amount) > 1
    ? tableOf(lines, sheet, (draft) => isTable(draft, sheet))
    : undefined;

/** The same for lines with a rule under each row. */
export const ladderTable = (lines: PhraseLine[], sheet: Sheet): TablePart | undefined =>
  tableOf(lines, sheet, (draft) => isTableInFrame(draft, sheet));

/** The same for lines that a caption calls a table. */
export const titledTable = (lines: PhraseLine[], sheet: Sheet): TablePart | undefined =>
  tableOf(
    lines,
    sheet,
    ({ columns, header }) =>
      lines.length > 1 &&
      (columns.length > 1 || header.length > 0) &&
      !isDrawnOn(sheet, unionOf(lines)) &&
      !isChartArea(sheet, unionOf(lines)),
  );
