import { randomBytes, randomUUID } from "node:crypto";
import { corpusNameSchema, DeepreadError, describeError, parseRequest, type SubmitOptions } from "@deepread/core";
import { digestOf, type JobRecord, type JobSpec } from "@deepread/store";
import type { Ports } from "../ports.ts";
import { advanceJob } from "./advance.ts";
import { currentItem, ticketsOfItems } from "./items.ts";
import { checkWebhook } from "./webhooks.ts";

const ID_LENGTH = 20;
const LABEL_LENGTH = 120;

/** Counting costs a refresh in Elasticsearch, so a count that is far from the limit serves for this long. */
const BACKLOG_TTL_MS = 10_000;
const BACKLOG_RETRY_MS = 10_000;

export interface Submission extends SubmitOptions {
  /** The API key that asks, unless it is the administrator's. */
  keyId?: string;
}

/** A job that is being submitted. */
export interface Draft extends Pick<JobRecord, "id" | "corpus" | "correlation_id" | "key_id" | "webhook_url"> {
  /** The job that this idempotency key already made. */
  earlier: JobRecord | undefined;
}

export interface JobContent {
  spec: JobSpec;
  label: string;
  fingerprint: string;
  total: number;
  open?: number[];
}

const backlogs = new WeakMap<Ports, { count: number; at: number }>();

async function checkBacklog(ports: Ports): Promise<void> {
  const limit = ports.settings.DEEPREAD_MAX_BACKLOG;
  let backlog = backlogs.get(ports);
  if (!backlog || backlog.count >= limit || Date.now() - backlog.at > BACKLOG_TTL_MS) {
    backlog = { count: await ports.catalogue.jobs.count(["active"]), at: Date.now() };
    backlogs.set(ports, backlog);
  }
  if (backlog.count++ < limit) return;
  const message = `${limit} jobs are unfinished, which is DEEPREAD_MAX_BACKLOG. Try again later, or send the questions as one batch.`;
  throw new DeepreadError("rate_limited", message, { retryAfterMs: BACKLOG_RETRY_MS });
}

/** Makes the checks that every submission shares, before anything is stored. */
export async function draftJob(
  ports: Ports,
  corpus: string,
  options: Submission & { webhook_url?: string },
): Promise<Draft> {
  const { idempotencyKey, correlationId = randomUUID(), keyId = null, webhook_url = null } = options;
  parseRequest(corpusNameSchema, corpus);
  if (webhook_url !== null) checkWebhook(webhook_url, ports.settings);
  const id = `j${(idempotencyKey ? digestOf(corpus, idempotencyKey) : randomBytes(16).toString("hex")).slice(0, ID_LENGTH - 1)}`;
  const earlier = idempotencyKey ? await ports.catalogue.jobs.get(id) : undefined;
  if (!earlier) await Promise.all([checkBacklog(ports), ports.runner.check()]);
  return {
    id,
    corpus,
    correlation_id: correlationId,
    key_id: keyId,
    webhook_url,
    earlier,
  };
}

export function sameSubmission<Earlier extends { id: string; fingerprint: string }>(
  earlier: Earlier,
  fingerprint: string,
): Earlier {
  if (earlier.fingerprint === fingerprint) return earlier;
  throw new DeepreadError("conflict", `That idempotency key was used for a different request, job ${earlier.id}.`);
}

/** Once the record is written the job is accepted: if its tickets cannot be sent now, the reconciler sends them. */
export async function createJob(
  ports: Ports,
  { earlier: _earlier, ...draft }: Draft,
  content: JobContent,
): Promise<JobRecord> {
  const { catalogue, runner, log } = ports;
  const { open = [], label } = content;
  const job: JobRecord = {
    ...draft,
    ...content,
    label: label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH - 1).toWellFormed()}…` : label,
    open,
    cursor: open.filter((index) => index >= 0).length,
    owner: runner.owner,
    status: "queued",
    pause_reason: null,
    error: null,
    notice: null,
    epoch: 0,
    retry_cursor: null,
    counts: { done: 0, failed: 0, reused: 0, useful: 0, refused: 0, outcomes: {} },
    created_at: new Date().toISOString(),
    ended_at: null,
  };
  const [created] = await catalogue.jobs.create([job]);
  if (!created) return sameSubmission((await catalogue.jobs.get(job.id)) ?? job, job.fingerprint);
  const ids = { job_id: job.id, correlation_id: job.correlation_id };
  log.info({ ...ids, kind: job.spec.kind, total: job.total }, "job accepted");
  // What is open from the start has no record yet, so its tickets need no reading.
  const tickets = ticketsOfItems(
    job,
    open.map((index) => currentItem(job, index, undefined)),
  );
  const advanced = await (tickets.length ? runner.enqueue(tickets) : advanceJob(ports, job.id)).catch(
    (error: unknown) => {
      log.warn({ ...ids, ...describeError(error) }, "the job's first tickets were not sent");
    },
  );
  return advanced ?? job;
}
