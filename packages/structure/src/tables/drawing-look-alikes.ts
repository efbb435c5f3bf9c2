import { centreX, heightOf } from "@deepread/core";
import { neighbours, shareOf } from "../collections.ts";
import { hasAxis } from "./charts.ts";
import { reachOf } from "./columns.ts";
import type { Evidence } from "./evidence.ts";
import type { Phrase } from "./phrases.ts";
import { strokesBetween } from "./rulings.ts";
import { isChartArea, isDrawnOn } from "./sheet.ts";
import { cellRows } from "./table-part.ts";
import { isFigure } from "./wording.ts";

/** In ems: how far out of line a cell may be. Brackets, decimals and marks push figures about; OCR is unsure of all edges. */
const OUT_OF_LINE = { words: 0.2, figures: 1.2, ocr: 0.6 };
/** Share of the cells that have an edge in line with another's. Rules vouch for a table with fewer. */
const LEAST_IN_LINE = { ruled: 0.4, unruled: 0.55 };
/** Over a single row, too many labels are loose words. Without rules and over more lines, a few spare ones suffice. */
const LONE_ROW = { labelsPerColumn: 2, lines: 3, spareLabels: 2 };

/** Gaps that happen to fall below each other, in justified text or a diagram: the words beside them share no edge. */
export function isRagged({ lines, header, columns, rows, sheet, isRuled }: Evidence): boolean {
  if (rows.length < 2)
    return (
      header.length > LONE_ROW.labelsPerColumn * columns.length ||
      (!isRuled && lines.length > LONE_ROW.lines && header.length > columns.length + LONE_ROW.spareLabels)
    );
  const byColumn = Map.groupBy(
    lines.flatMap((line) => line.phrases),
    (phrase) => reachOf(columns, phrase).left,
  );
  byColumn.delete(0);
  const inLine = new Set<Phrase>();
  for (const column of byColumn.values()) {
    for (const edgeOf of [({ x0 }: Phrase) => x0, ({ x1 }: Phrase) => x1, centreX]) {
      for (const [a, b] of neighbours(column.sort((a, b) => edgeOf(a) - edgeOf(b)))) {
        const slack = OUT_OF_LINE[a.amount && b.amount ? "figures" : sheet.fromOcr ? "ocr" : "words"];
        if (edgeOf(b) - edgeOf(a) < slack * a.size) inLine.add(a).add(b);
      }
    }
  }
  return inLine.size < (isRuled ? LEAST_IN_LINE.ruled : LEAST_IN_LINE.unruled) * [...byColumn.values()].flat().length;
}

/** Share of the area's height: a longer upright rule parts columns. */
const TALLEST_BOX = 0.7;
/** The labels of a diagram have about a side of a box each, or more. */
const SIDES_PER_LABEL = 0.8;

/** Labels that each have a box of their own. Rules that meet in a grid have been read before. */
export function isDiagram({ area, sheet, phrases, isNumeric }: Evidence): boolean {
  const sides = strokesBetween(sheet.vertical, area.x0, area.x1).filter(
    (side) => side.to > area.y0 && side.from < area.y1 && side.to - side.from < heightOf(area) * TALLEST_BOX,
  );
  return !isNumeric && sides.length > SIDES_PER_LABEL * phrases.length;
}

/** With a header and this share of its rows full, it is a table even if a column counts down like an axis. */
const COMPLETE_SHARE = 0.9;

export function isChart({ lines, area, sheet, body, columns, header }: Evidence): boolean {
  const isComplete =
    header.length >= 2 && shareOf(cellRows(body), (row) => row.length === columns.length) > COMPLETE_SHARE;
  return isChartArea(sheet, area) || (!isComplete && hasAxis(lines));
}

/** Share of the places that hold a cell. Rules and a header excuse empty ones; curves nearby call for a full grid. */
const LEAST_FILLED = { ruledAndHeaded: 0.25, bare: 0.5, drawnOn: 0.8 };
/** Share of the rows that have several cells: loose labels seldom stand level. */
const LEAST_LEVEL_SHARE = 0.4;
/** More rows than this, so well filled, do not come about by chance. */
const FULL_GRID = { rows: 6, filledShare: 0.85 };
/** Share of the phrases that begin at their column's edge, as centred names do not. A header excuses more. */
const LEAST_FLUSH = { headed: 0.5, bare: 0.75 };

/** Labels of a chart or a diagram, or the names and addresses on a title page: they do not keep to columns. */
export function isScattered({
  body,
  rows,
  columns,
  area,
  sheet,
  isRuled,
  header,
  isNumeric,
  phrases,
}: Evidence): boolean {
  const rowCount = new Set(body.map((cell) => cell.top)).size;
  const filledShare = rows.flat().length / (rows.length * columns.length);
  if (isDrawnOn(sheet, area) && !(isRuled && filledShare > LEAST_FILLED.drawnOn && header.length >= 2)) return true;
  if (header.length < 2 && body.every(({ text }) => isFigure(text)) && !body.some(({ text }) => /[$€£¥]/.test(text)))
    return true;
  if (
    filledShare < (isRuled && header.length >= 2 ? LEAST_FILLED.ruledAndHeaded : LEAST_FILLED.bare) ||
    (rows.length < LEAST_LEVEL_SHARE * rowCount && header.length < 2 && !(isRuled && isNumeric))
  )
    return true;
  if (isRuled || isNumeric || (rows.length > FULL_GRID.rows && filledShare > FULL_GRID.filledShare)) return false;
  const isFlush = (phrase: Phrase): boolean =>
    Math.abs(phrase.x0 - (columns[reachOf(columns, phrase).left]?.x0 ?? 0)) < phrase.size / 2;
  return shareOf(phrases, isFlush) < (header.length >= 2 ? LEAST_FLUSH.headed : LEAST_FLUSH.bare);
}
