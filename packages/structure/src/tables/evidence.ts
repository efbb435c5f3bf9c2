import { type Rect, unionOf, widthOf } from "@deepread/core";
import { clusters, countOf, shareOf } from "../collections.ts";
import type { Column } from "./columns.ts";
import type { PlacedCell } from "./grid.ts";
import type { Phrase, PhraseLine } from "./phrases.ts";
import { lengthWithin, strokesBetween } from "./rulings.ts";
import type { Sheet } from "./sheet.ts";
import { cellRows } from "./table-part.ts";
import { isFigure } from "./wording.ts";

/** Aligned text read as a table, before it is known to be one. */
export interface Draft {
  lines: PhraseLine[];
  columns: Column[];
  header: PlacedCell[];
  body: PlacedCell[];
}

export interface Evidence extends Draft {
  area: Rect;
  phrases: Phrase[];
  /** The body's rows that have two cells or more. */
  rows: PlacedCell[][];
  /** How many rules or edges of shading run across it. */
  ruleCount: number;
  isRuled: boolean;
  /** Figures fill a column after the first. */
  isNumeric: boolean;
  sheet: Sheet;
}

/** Text with numbers in it may fall into so many columns by chance; more columns with figures speak for a table. */
export const FEW_COLUMNS = 3;

/** In ems: a shorter stroke is the bar of a fraction or the underline of a word. */
const SHORTEST_RULE = 2;
/** In points: strokes this close in height are one rule, drawn double or in pieces. */
const SAME_LEVEL = 2;
/** Share of the width that a rule covers, even with gaps between its columns. */
const ACROSS_SHARE = 0.6;

export function evidenceOf(draft: Draft, sheet: Sheet): Evidence {
  const { lines, body } = draft;
  const area = unionOf(lines);
  const em = lines[0]?.size ?? 0;
  const rows = cellRows(body).filter((row) => row.length > 1);
  const edges = [sheet.horizontal, sheet.shadeEdges].flatMap((strokes) =>
    strokesBetween(strokes, area.y0 - em, area.y1 + em),
  );
  const levels = clusters(
    edges.filter(({ from, to }) => to - from > SHORTEST_RULE * em),
    ({ at }) => at,
    SAME_LEVEL,
  ).filter(
    (level) =>
      level.reduce((sum, edge) => sum + lengthWithin(edge, area.x0, area.x1), 0) > ACROSS_SHARE * widthOf(area),
  );
  const isNumber = ({ left, text }: PlacedCell): boolean =>
    left > 0 && isFigure(text) && !/^\(\d{1,2}(?:\.\d+)?\)$/.test(text);
  const isNumeric =
    countOf(rows, (row) => row.some(isNumber)) >= 0.5 * rows.length &&
    (rows.length > 2 ||
      shareOf(
        rows.flatMap((row) => row.slice(1)),
        isNumber,
      ) >= 0.5);
  return {
    ...draft,
    area,
    rows,
    sheet,
    isNumeric,
    ruleCount: levels.length,
    isRuled: levels.length >= (draft.header.length >= 2 ? 1 : 2),
    phrases: lines.flatMap((line) => line.phrases),
  };
}
