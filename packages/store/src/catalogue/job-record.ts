import { failureSchema, isAtRest, jobStatusSchema, outcomeSchema, pricesSchema, questionSchema } from "@deepread/core";
import { z } from "zod";
import type { TableDefinition } from "../records/table.ts";

const specSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("ingest") }),
  z.object({ kind: z.literal("question"), question: questionSchema, follows: z.string().nullable() }),
  z.object({
    kind: z.literal("batch"),
    prices: pricesSchema.nullable(),
    max_tokens: z.number().nullable(),
    max_cost: z.number().nullable(),
    fresh: z.boolean(),
    /** Set when the job is a sample: the size of the whole batch, and the questions in flight to assume. */
    sample_of: z.object({ cells: z.int(), concurrency: z.int() }).nullable(),
  }),
]);
export type JobSpec = z.infer<typeof specSchema>;
export type BatchSpec = Extract<JobSpec, { kind: "batch" }>;

/** A job is a number of items (files, or cells), of which a bounded window is open at a time. */
export const jobRecordSchema = z.object({
  id: z.string(),
  corpus: z.string(),
  label: z.string(),
  spec: specSchema,
  /** Of the request, to tell a repeated submission from another one under the same key. */
  fingerprint: z.string(),
  correlation_id: z.string(),
  /** The API key that submitted it; null for the administrator and the command line. */
  key_id: z.string().nullable(),
  /** The lease of the process that runs it; null when the queues do. */
  owner: z.string().nullable(),
  status: jobStatusSchema,
  pause_reason: z.string().nullable(),
  error: failureSchema.nullable(),
  total: z.int(),
  /** Items below this index have been opened. */
  cursor: z.int(),
  open: z.array(z.int()),
  /** The number of retries. An item that failed in an earlier epoch is due again. */
  epoch: z.int(),
  /** How far the failed items of earlier epochs have been reopened; null when all have. */
  retry_cursor: z.string().nullable(),
  counts: z.object({
    done: z.int(),
    failed: z.int(),
    reused: z.int(),
    /** Items that gave something, if only a document with unread pages. */
    useful: z.int(),
    /** Cells that the model has refused since it last answered one. */
    refused: z.int(),
    outcomes: z.partialRecord(outcomeSchema, z.int()),
  }),
  webhook_url: z.string().nullable(),
  /** That the job came to rest `at` this time, until its webhook has heard it. `due` is in milliseconds since 1970. */
  notice: z.object({ at: z.iso.datetime(), attempts: z.int(), due: z.number() }).nullable(),
  created_at: z.iso.datetime(),
  ended_at: z.iso.datetime().nullable(),
});
export type JobRecord = z.infer<typeof jobRecordSchema>;

export const JOBS: TableDefinition<JobRecord> = {
  name: "jobs",
  version: 1,
  schema: jobRecordSchema,
  id: ({ id }) => id,
  sort: ({ created_at, id }) => `${created_at}/${id}`,
  tags: ({ corpus, status, notice }) => [
    `corpus=${corpus}`,
    `status=${status}`,
    ...(isAtRest(status) ? [] : ["active"]),
    ...(notice ? ["webhook_due"] : []),
  ],
};
