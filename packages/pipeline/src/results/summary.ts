import type { BatchRow, ColumnSummary, Question } from "@deepread/core";
import type { Column, EndedCell } from "./ended-cells.ts";

/** Sums of decimals gather binary noise beyond this many digits. */
const SIGNIFICANT_DIGITS = 14;

const tidy = (value: number): number => Number(value.toPrecision(SIGNIFICANT_DIGITS));

/** Counts and sums for each question. Only answers with a verified citation go into them. */
export async function summarise(
  columns: Map<string, Column>,
  cells: AsyncIterable<EndedCell>,
): Promise<ColumnSummary[]> {
  const summaries = new Map<string, ColumnSummary>();
  for (const [key, column] of columns) {
    summaries.set(key, {
      ...column,
      answered: 0,
      not_found: 0,
      unreadable: 0,
      unverified: 0,
      failed: 0,
      pending: column.cells,
      totals: [],
      counts: [],
    });
  }
  for await (const { cell, row } of cells) {
    const summary = summaries.get(cell.column);
    if (!summary) continue;
    summary.pending--;
    summary[classOf(row)]++;
    if (row.outcome === "answered" && cell.question) addValue(summary, row, cell.question);
  }
  return Array.from(summaries.values(), (summary) => ({
    ...summary,
    totals: summary.totals.map((total) => ({ ...total, sum: tidy(total.sum), mean: tidy(total.sum / total.count) })),
    counts: summary.counts.toSorted((a, b) => b.count - a.count),
  }));
}

function classOf({ outcome, error }: BatchRow): "answered" | "not_found" | "unreadable" | "unverified" | "failed" {
  if (outcome === null) return error?.code === "not_ready" ? "unreadable" : "failed";
  return outcome === "answered" || outcome === "not_found" || outcome === "unreadable" ? outcome : "unverified";
}

function addValue({ totals, counts }: ColumnSummary, row: BatchRow, question: Question): void {
  const { value, unit } = row;
  if (typeof value === "number") {
    const total = totals.find((known) => known.unit === unit);
    if (!total) totals.push({ unit, count: 1, sum: value, mean: value, min: value, max: value });
    else
      Object.assign(total, {
        count: total.count + 1,
        sum: total.sum + value,
        min: Math.min(total.min, value),
        max: Math.max(total.max, value),
      });
    return;
  }
  if (value === null || !(question.type === "boolean" || question.choices || question.type === "list")) return;
  for (const member of new Set((Array.isArray(value) ? value : [value]).map(String))) {
    const counted = counts.find((known) => known.value === member);
    if (counted) counted.count++;
    else counts.push({ value: member, count: 1 });
  }
}
