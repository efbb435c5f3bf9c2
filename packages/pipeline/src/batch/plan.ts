import { DeepreadError, type Question, questionSchema } from "@deepread/core";
import { type BlobStore, getJson, putJson } from "@deepread/store";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { planKey } from "../jobs/job-blobs.ts";

const plannedQuestionSchema = z.object({
  id: z.string(),
  text: z.string(),
  question: questionSchema.nullable(),
  /** Why there is no `question`. */
  invalid: z.string().nullable(),
});
export type PlannedQuestion = z.infer<typeof plannedQuestionSchema>;

/** `doc_id` is null when the corpus had no document of that name. */
const plannedDocumentSchema = z.object({ doc_id: z.string().nullable(), name: z.string() });
export type PlannedDocument = z.infer<typeof plannedDocumentSchema>;

/** A batch's cells without listing them: its size is questions plus documents, not their product. */
const planSchema = z.object({
  each_document: z.boolean(),
  questions: z.array(plannedQuestionSchema),
  /** Indexes into `questions`. */
  lists: z.array(z.array(z.int())),
  /** In the order of work. A group is one list of questions put to one document, and its cells begin at `first`. */
  groups: z.array(z.object({ document: plannedDocumentSchema.nullable(), list: z.int(), first: z.int() })),
  /** The only cells to run, for an estimate. */
  sample: z.array(z.int()).nullable(),
});
export type Plan = z.infer<typeof planSchema>;

export interface Cell extends PlannedQuestion {
  document: PlannedDocument | null;
  /** Its place in the results: a plain list keeps the user's order, though it runs by document. */
  position: number;
  /** The same for cells that put the same question. */
  column: string;
}

export function cellAt({ groups, lists, questions, sample, each_document }: Plan, index: number): Cell {
  const number = sample?.[index] ?? index;
  let [low, high] = [0, groups.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((groups[middle]?.first ?? 0) <= number) low = middle;
    else high = middle - 1;
  }
  const group = groups[low];
  const row = group && lists[group.list]?.[number - group.first];
  const planned = row === undefined ? undefined : questions[row];
  if (!group || row === undefined || !planned) throw new DeepreadError("internal", `The batch has no cell ${number}.`);
  const { document } = group;
  if (!each_document) return { ...planned, document, position: row, column: planned.text };
  const question: Question | null = planned.question &&
    document && { ...planned.question, docs: [document.doc_id ?? document.name], where: undefined };
  return { ...planned, question, document, position: number, column: String(row) };
}

const PLAN = { name: "batch plan", version: 1, schema: planSchema };

/** More batches than this seldom run at once. */
const PLANS_KEPT = 16;

const plans = new WeakMap<BlobStore, LRUCache<string, Plan>>();

export const savePlan = (blobs: BlobStore, jobId: string, plan: Plan): Promise<void> =>
  putJson(blobs, planKey(jobId), PLAN, plan);

export async function loadPlan(
  blobs: BlobStore,
  { id, created_at }: { id: string; created_at: string },
): Promise<Plan> {
  const cache =
    plans.get(blobs) ??
    new LRUCache<string, Plan>({
      max: PLANS_KEPT,
      ignoreFetchAbort: true,
      fetchMethod: (key) => getJson(blobs, planKey(key.slice(0, key.indexOf(" "))), PLAN),
    });
  plans.set(blobs, cache);
  // An idempotency key gives the same id again once its first job has expired.
  const plan = await cache.fetch(`${id} ${created_at}`);
  if (plan) return plan;
  throw new DeepreadError(
    "unavailable",
    "The batch's plan is not in the blob store; do all processes share DEEPREAD_HOME or BLOB_URL?",
  );
}
