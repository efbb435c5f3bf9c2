import type { Measures, Report } from "../report.ts";
import type { Interval } from "../statistics.ts";
import { isRetrievalAlone, percent, whole } from "../tables.ts";
import { html, type Markup } from "./markup.ts";

interface Bar {
  value: number | null | undefined;
  interval?: Interval | null;
}

const WIDTH = 360;
const LABEL_WIDTH = 122;
const BAR_WIDTH = 176;
const ROW_HEIGHT = 28;
const AXIS_HEIGHT = 20;

/** One bar for each method that has the measure. */
function barPlot(
  { methods }: Report,
  title: string,
  unit: "share" | "count",
  barOf: (of: Measures) => Bar,
): Markup | undefined {
  const bars = Object.entries(methods).flatMap(([name, measures], colour) => {
    const { value, interval } = barOf(measures);
    return typeof value === "number" ? { name, colour, value, interval } : [];
  });
  if (bars.length === 0) return undefined;
  const most = unit === "share" ? 1 : Math.max(1, ...bars.map(({ value }) => value));
  const format = unit === "share" ? percent : (value: number): string => (most < 100 ? value.toFixed(1) : whole(value));
  const x = (value: number): number => Math.round(LABEL_WIDTH + (BAR_WIDTH * value) / most);
  const bottom = bars.length * ROW_HEIGHT;
  const ticks = (unit === "share" ? [0, 0.25, 0.5, 0.75, 1] : [0]).map(
    (at) => html`<path class="grid" d="M${x(at)} 0V${bottom}"/>
      <text class="tick" x="${x(at)}" y="${bottom + 15}" text-anchor="middle">${100 * at}</text>`,
  );
  const rows = bars.map(
    ({ name, colour, value, interval }, row) => html`<g transform="translate(0 ${(row + 0.5) * ROW_HEIGHT})">
      <text x="${LABEL_WIDTH - 8}" y="4" text-anchor="end">${name}</text>
      <rect class="m${colour}" x="${x(0)}" y="-8" width="${x(value) - x(0)}" height="16" rx="2"/>
      ${interval && html`<path class="whisker" d="M${x(interval[0])} -4v8m0 -4H${x(interval[1])}m0 -4v8"/>`}
      <text class="figure" x="${WIDTH}" y="4" text-anchor="end">${format(value)}</text></g>`,
  );
  return html`<figure><figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${bottom + AXIS_HEIGHT}" role="img" aria-label="${title}">${ticks}${rows}</svg></figure>`;
}

export function plotsOf(report: Report): (Markup | undefined)[] {
  const share = (title: string, barOf: (of: Measures) => Bar): Markup | undefined =>
    barPlot(report, title, "share", barOf);
  if (isRetrievalAlone(report)) {
    const budgets = new Set(Object.values(report.methods).flatMap(({ search_recall }) => Object.keys(search_recall)));
    return Array.from(budgets, (budget) =>
      share(`Evidence recall in ${whole(Number(budget))} tokens`, (of) => ({ value: of.search_recall[budget] })),
    );
  }
  return [
    share("Judged accuracy", (of) => ({ value: of.judged_accuracy, interval: of.judged_interval })),
    share("Strict accuracy", (of) => ({ value: of.strict_accuracy, interval: of.strict_interval })),
    share("Evidence recall", (of) => ({ value: of.evidence_recall, interval: of.evidence_interval })),
    share("Citations verified", (of) => ({ value: of.verified_citation_share })),
    barPlot(report, "Tool calls a question", "count", (of) => ({ value: of.mean_calls })),
    barPlot(report, "Input tokens a question", "count", (of) => ({ value: of.mean_input_tokens })),
  ];
}
