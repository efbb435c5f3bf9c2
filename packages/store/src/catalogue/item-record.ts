import { answerSchema, failureSchema, ingestRowSchema } from "@deepread/core";
import { z } from "zod";
import type { TableDefinition } from "../records/table.ts";
import { digestOf } from "./document-record.ts";

export const taskSchema = z.object({
  stage: z.enum(["gather", "reopen", "parse", "ocr", "assemble", "index", "answer"]),
  /** Of an OCR batch. */
  pages: z.array(z.int()).optional(),
});
export type Task = z.infer<typeof taskSchema>;

/** One file of an ingest, one cell of a batch, or a question. It ends when no task is left. */
const itemRecordSchema = z.object({
  job_id: z.string(),
  corpus: z.string(),
  /** Its place in the order of work. */
  index: z.int(),
  /** Its place in the results. */
  position: z.int(),
  epoch: z.int(),
  tasks: z.array(taskSchema),
  /** Follows once all of `tasks` are done. */
  afterwards: taskSchema.nullable(),
  error: failureSchema.nullable(),
  file: ingestRowSchema.omit({ error: true }).extend({ build: z.string().nullable() }).nullable(),
  /** How many files were found, on the item that gathers them. */
  gathered: z.int().nullable(),
  answer: answerSchema.nullable(),
  /** How long the answer took when it was paid for. */
  seconds: z.number(),
  reused: z.boolean(),
});
export type ItemRecord = z.infer<typeof itemRecordSchema>;

export const itemKey = (jobId: string, index: number): string => `${jobId}/${index}`;

export const citesTag = (corpus: string, docId: string, revision: string): string =>
  `cites=${digestOf(corpus, docId, revision)}`;

export const itemsOf = (jobId: string, which: "all" | "ended" | "failed"): string[] => [`${which}=${jobId}`];

export const ITEMS: TableDefinition<ItemRecord> = {
  name: "items",
  version: 1,
  schema: itemRecordSchema,
  id: ({ job_id, index }) => itemKey(job_id, index),
  // The item that gathers files stands at -1.
  sort: ({ job_id, position }) => `${job_id}/${String(position + 1).padStart(10, "0")}`,
  tags: ({ job_id, corpus, tasks, error, answer }) => [
    ...itemsOf(job_id, "all"),
    ...(tasks.length ? [] : itemsOf(job_id, "ended")),
    ...(tasks.length || !error ? [] : itemsOf(job_id, "failed")),
    ...(answer?.citations.map(({ doc_id, revision }) => citesTag(corpus, doc_id, revision)) ?? []),
  ],
};
