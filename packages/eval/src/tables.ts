/** The tables of a report as rows of text, for the terminal and the page alike. The first row is the header. */

import type { Comparison, Measures, Report } from "./report.ts";
import type { Interval } from "./statistics.ts";

type Line = [label: string, text: string | undefined];

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const shown = (value: number | null, format: (value: number) => string): string | undefined =>
  value === null ? undefined : format(value);

const decimal = (value: number): string => value.toFixed(1);
export const whole = (value: number): string => Math.round(value).toLocaleString("en");

const withInterval = (share: number | null, interval: Interval | null): string | undefined =>
  shown(share, (known) => `${percent(known)} (${interval?.map((end) => decimal(100 * end)).join("–")})`);

function linesOf(of: Measures): Line[] {
  const searches = Object.entries(of.search_recall);
  const recall = withInterval(of.evidence_recall, of.evidence_interval);
  return [
    ["Questions", whole(of.questions)],
    ["Failed", shown(of.failed || null, whole)],
    ["Judged accuracy", withInterval(of.judged_accuracy, of.judged_interval)],
    ...Object.entries(of.judges).map(([judge, share]): Line => [`Judged by ${judge}`, shown(share, percent)]),
    ["Not judged", shown(of.unjudged || null, whole)],
    ["All judges agree", shown(of.judge_agreement, percent)],
    ...of.agreements.map(
      ({ between, share, kappa }): Line => [
        `Agreement of ${between.join(" and ")}`,
        shown(
          share,
          (known) => `${percent(known)}${kappa === null ? "" : `, κ ${kappa.toFixed(2).replace("-0.00", "0.00")}`}`,
        ),
      ],
    ),
    ["Strict accuracy", withInterval(of.strict_accuracy, of.strict_interval)],
    [
      `Strict, on the ${of.checkable} that code can decide`,
      of.checkable < of.questions ? withInterval(of.checkable_accuracy, of.checkable_interval) : undefined,
    ],
    ["Questions with evidence", shown(of.with_evidence || null, whole)],
    ["Evidence recall", searches.length === 0 ? recall : undefined],
    ...searches.map(
      ([budget, share]): Line => [`Evidence recall in ${whole(Number(budget))} tokens`, shown(share, percent)],
    ),
    ["Citations verified", shown(of.verified_citation_share, (share) => `${percent(share)} of ${whole(of.citations)}`)],
    ["Wrong refusals", shown(of.wrong_refusal_share, percent)],
    [
      "Unanswerable, yet answered",
      shown(of.unanswerable_answered_share, (share) => `${percent(share)} of ${of.unanswerable}`),
    ],
    ["Locate, then read", shown(of.locate_then_read_share, percent)],
    ["Retrieves per read", shown(of.retrieves_per_read, (value) => value.toFixed(2))],
    ["Tool calls a question", shown(of.mean_calls, decimal)],
    ["Input tokens a question", shown(of.mean_input_tokens, whole)],
    ["Output tokens a question", shown(of.mean_output_tokens, whole)],
    ["Seconds a question", shown(of.mean_seconds, decimal)],
    ["Cost", shown(of.cost, (cost) => cost.toLocaleString("en", { maximumSignificantDigits: 4 }))],
  ];
}

/** A measure that no method has is left out. */
export function measuresTable({ methods }: Pick<Report, "methods">): string[][] {
  const columns = Object.values(methods).map((measures) => new Map(linesOf(measures)));
  const labels = [...new Set(columns.flatMap((column) => [...column.keys()]))];
  const rows = labels
    .filter((label) => columns.some((column) => column.get(label) !== undefined))
    .map((label) => [label, ...columns.map((column) => column.get(label) ?? "–")]);
  return [["", ...Object.keys(methods)], ...rows];
}

export const MEASURE_NAMES = {
  judged_accuracy: "Judged accuracy",
  strict_accuracy: "Strict accuracy",
  evidence_recall: "Evidence recall",
};

export const comparisonsTable = (comparisons: Comparison[]): string[][] => [
  ["Question by question", "Measure", "Questions", "Points", "Better", "Worse", "p"],
  ...comparisons.map(({ before, after, measure, questions, difference, gained, lost, p_value }) => [
    `${after} against ${before}`,
    MEASURE_NAMES[measure],
    whole(questions),
    `${difference > 0 ? "+" : ""}${decimal(100 * difference)}`,
    whole(gained.length),
    whole(lost.length),
    p_value < 0.001 ? "<0.001" : p_value.toFixed(3),
  ]),
];

export const isRetrievalAlone = ({ methods }: Pick<Report, "methods">): boolean =>
  Object.values(methods).every(({ strict_accuracy }) => strict_accuracy === null);

export const footnoteOf = (report: Report): string =>
  isRetrievalAlone(report)
    ? "No chat model is set, so this measures one search for each question. Comparisons are at 2,000 tokens."
    : "Brackets hold 95% intervals. The strict check fails a long gold answer unless it is repeated word for word; judges can mark those.";
