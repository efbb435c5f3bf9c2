import { assertKnownVersion, cellDetailSchema, DeepreadError, describeIssues, readingSchema } from "@deepread/core";
import { z } from "zod";
import { goldSchema } from "./gold.ts";

export const REPORT_VERSION = 1;

const figure = z.number().nullable();
const interval = z.tuple([z.number(), z.number()]).nullable();

export const verdictSchema = z.object({ correct: z.boolean().nullable(), reason: z.string() });
/** `correct` is null when the judge failed, and `reason` then says how. */
export type Verdict = z.infer<typeof verdictSchema>;

const resultSchema = cellDetailSchema
  .omit({ doc_name: true, doc_id: true, question: true, unit: true, cell: true })
  .extend({
    /** Null without a chat model. */
    strict: z.boolean().nullable(),
    checkable: z.boolean(),
    answerable: z.boolean(),
    /** Null when no model answered. */
    refused: z.boolean().nullable(),
    judged: z.boolean().nullable(),
    verdicts: z.record(z.string(), verdictSchema),
    evidence_recall: figure,
    /** By budget in tokens; only without a chat model. */
    search_recall: z.record(z.string(), figure),
    calls: z.int(),
    retrieves: z.int(),
    reads: z.int(),
    locate_then_read: z.boolean(),
  });
/** One question under one method. */
export type Result = z.infer<typeof resultSchema>;

const measuresSchema = z.object({
  questions: z.int(),
  failed: z.int(),
  reused: z.int(),
  outcomes: z.record(z.string(), z.int()),
  strict_accuracy: figure,
  strict_interval: interval,
  checkable: z.int(),
  checkable_accuracy: figure,
  checkable_interval: interval,
  judged_accuracy: figure,
  judged_interval: interval,
  unjudged: z.int(),
  judges: z.record(z.string(), figure),
  judge_agreement: figure,
  agreements: z.array(z.object({ between: z.tuple([z.string(), z.string()]), share: figure, kappa: figure })),
  with_evidence: z.int(),
  evidence_recall: figure,
  evidence_interval: interval,
  search_recall: z.record(z.string(), figure),
  citations: z.int(),
  verified_citation_share: figure,
  wrong_refusal_share: figure,
  unanswerable: z.int(),
  unanswerable_answered_share: figure,
  locate_then_read_share: figure,
  retrieves_per_read: figure,
  mean_calls: figure,
  mean_input_tokens: figure,
  mean_output_tokens: figure,
  mean_seconds: figure,
  cost: figure,
});
export type Measures = z.infer<typeof measuresSchema>;

const comparisonSchema = z.object({
  before: z.string(),
  after: z.string(),
  measure: z.enum(["judged_accuracy", "strict_accuracy", "evidence_recall"]),
  /** Those that both have a score for. */
  questions: z.int(),
  difference: z.number(),
  p_value: z.number(),
  /** Ids of questions. */
  gained: z.array(z.string()),
  lost: z.array(z.string()),
});
export type Comparison = z.infer<typeof comparisonSchema>;

const reportSchema = z.object({
  format_version: z.literal(REPORT_VERSION),
  name: z.string(),
  corpus: z.string(),
  /** Null without one, or when it is a server's. */
  model: z.string().nullable(),
  created_at: z.string(),
  methods: z.record(z.string(), measuresSchema.extend({ job_id: z.string(), reading: readingSchema })),
  comparisons: z.array(comparisonSchema),
  /** What was left out, and why. */
  problems: z.array(z.string()),
  gold: z.array(goldSchema),
  /** By method, in the order of `gold`. */
  results: z.record(z.string(), z.array(resultSchema)),
});
export type Report = z.infer<typeof reportSchema>;

export function parseReport(name: string, json: string): Report {
  const refusal = (fault: string): DeepreadError =>
    new DeepreadError("damaged_file", `${name} is not a report.json of \`eval --out\`: ${fault}`);
  let stored: unknown;
  try {
    stored = JSON.parse(json);
  } catch {
    throw refusal("it is not JSON");
  }
  const version = z.object({ format_version: z.int() }).safeParse(stored).data?.format_version;
  if (version === undefined) throw refusal("it has no format_version");
  assertKnownVersion("report", version, REPORT_VERSION);
  const parsed = reportSchema.safeParse(stored);
  if (!parsed.success) throw refusal(describeIssues(parsed.error).slice(0, 300));
  return parsed.data;
}
