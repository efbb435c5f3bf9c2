import type { QueueName } from "@deepread/core";
import { type JobRecord, type Task, taskSchema } from "@deepread/store";
import { z } from "zod";

export const TICKET_VERSION = 1;

/** What travels through a queue: keys, never content. */
export const ticketSchema = z.object({
  format_version: z.literal(TICKET_VERSION),
  job_id: z.string(),
  item: z.int(),
  task: taskSchema,
  correlation_id: z.string(),
  /** 1 goes first. */
  priority: z.int(),
  /** Tries that have failed. Being throttled counts as a fraction of one. */
  attempts: z.number(),
});
export type Ticket = z.infer<typeof ticketSchema>;

const QUEUE_OF_STAGE: Record<Task["stage"], QueueName> = {
  gather: "structure",
  reopen: "structure",
  parse: "structure",
  ocr: "ocr",
  assemble: "structure",
  index: "index",
  answer: "agent",
};

export const queueOf = ({ task }: Ticket): QueueName => QUEUE_OF_STAGE[task.stage];

export const taskKey = ({ stage, pages }: Task): string => (pages ? `${stage}-${pages.join("_")}` : stage);

export const ticketKey = ({ job_id, item, task }: Ticket): string => `${job_id}-${item}-${taskKey(task)}`;

/** So few files are likely to have someone waiting for them. */
const SMALL_INGEST = 5;

const PRIORITY = { question: 1, smallIngest: 2, finishing: 5, bulk: 10 };

function priorityOf({ spec, total }: JobRecord, { stage }: Task): number {
  if (spec.kind === "question") return PRIORITY.question;
  if (spec.kind === "ingest" && total <= SMALL_INGEST) return PRIORITY.smallIngest;
  return stage === "assemble" ? PRIORITY.finishing : PRIORITY.bulk;
}

export const ticketsFor = (job: JobRecord, item: number, tasks: Task[]): Ticket[] =>
  tasks.map((task) => ({
    format_version: TICKET_VERSION,
    job_id: job.id,
    item,
    task,
    correlation_id: job.correlation_id,
    priority: priorityOf(job, task),
    attempts: 0,
  }));
