import { type PositionedPage, type TextRun, unionOf } from "@deepread/core";
import type { TableRegion } from "../layout/model.ts";

const MIN_FIGURES_IN_ROW = 2;
const isFigure = (run: TextRun): boolean => /^[$(]*[\d,.]+[)%]*$/.test(run.text.trim());

/** The page's tables: stretches of lines that each hold several figures. */
export function findTables(page: PositionedPage): TableRegion[] {
  const lines = [...Map.groupBy(page.runs, (run) => Math.round(run.baseline))].sort(([a], [b]) => a - b);
  const stretches: TextRun[][][] = [[]];
  for (const [, runs] of lines) {
    if (runs.filter(isFigure).length >= MIN_FIGURES_IN_ROW) stretches.at(-1)?.push(runs.sort((a, b) => a.x0 - b.x0));
    else stretches.push([]);
  }
  return stretches
    .filter((rows) => rows.length > 2)
    .map((rows) => ({
      ...unionOf(rows.flat()),
      page: page.number,
      runs: rows.flat(),
      table: { header_rows: 0, rows: rows.map((row) => ({ cells: row.map(({ text }) => ({ text })) })) },
    }));
}
