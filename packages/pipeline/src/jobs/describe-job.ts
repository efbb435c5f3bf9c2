import { DeepreadError, hasEnded, type IngestRow, isAtRest, type Job, type Progress } from "@deepread/core";
import { itemKey, type JobRecord } from "@deepread/store";
import { estimateFrom } from "../batch/estimate.ts";
import { readSpending } from "../batch/ledger.ts";
import { isLeaseAlive } from "../inline/leases.ts";
import type { Ports } from "../ports.ts";
import { endedItems } from "../results/ended-cells.ts";
import { ingestRows } from "../results/export.ts";
import { readItems, ticketsOfItems } from "./items.ts";
import { queueOf } from "./ticket.ts";

/** The user's 3,000 files fit in one reply of about a megabyte. */
const MAX_INGEST_ROWS = 5000;

/** The oldest open items show what a job is stuck on. */
const ITEMS_LOOKED_AT = 20;

export async function requireJob({ catalogue }: Pick<Ports, "catalogue">, id: string): Promise<JobRecord> {
  const job = /^[\w-]{1,64}$/.test(id) ? await catalogue.jobs.get(id) : undefined;
  if (job) return job;
  throw new DeepreadError("not_found", `There is no job "${id}".`);
}

/** A job as users see it. */
export async function describeJob(ports: Ports, job: JobRecord, { withResult = true } = {}): Promise<Job> {
  const { catalogue, settings } = ports;
  const { id, corpus, label, status, spec, total, counts, correlation_id, created_at, ended_at } = job;
  const progress: Progress = { total, done: counts.done, failed: counts.failed, reused: counts.reused };
  const waiting = await whyWaiting(ports, job);
  const error = hasEnded(status) ? job.error : null;
  const common = {
    id,
    kind: spec.kind,
    corpus,
    label,
    status,
    progress,
    waiting,
    result: null,
    error,
    correlation_id,
    created_at,
    ended_at,
  };
  const wanted = withResult && isAtRest(status);

  if (spec.kind === "question") {
    const item = wanted ? await catalogue.items.get(itemKey(id, 0)) : undefined;
    return { ...common, kind: "question", result: item?.answer ?? null };
  }
  if (spec.kind === "ingest")
    return { ...common, kind: "ingest", result: wanted ? await ingestResult(ports, job) : null };

  const spent = await readSpending(catalogue, id, spec.prices);
  const sample = wanted && spec.sample_of ? await Array.fromAsync(endedItems(ports, job)) : [];
  const { outcomes, failed, reused } = counts;
  const result = { cells: total, outcomes, failed, reused, spent, estimate: estimateFrom(sample, spec, settings) };
  return { ...common, kind: "batch", progress: { ...progress, spent }, result: wanted ? result : null };
}

async function ingestResult(ports: Ports, job: JobRecord): Promise<{ documents: IngestRow[]; truncated: boolean }> {
  const documents: IngestRow[] = [];
  for await (const row of ingestRows(endedItems(ports, job))) {
    if (documents.length === MAX_INGEST_ROWS) return { documents, truncated: true };
    documents.push(row);
  }
  return { documents, truncated: false };
}

async function whyWaiting({ catalogue, live, runner }: Ports, job: JobRecord): Promise<string | null> {
  if (isAtRest(job.status)) return job.status === "paused" ? job.pause_reason : null;
  if (job.owner !== runner.owner) {
    if (job.owner === null) return "It belongs to the queues, and this process has no REDIS_URL to look at them.";
    if (await isLeaseAlive(catalogue, job.owner)) return null;
    return `The process that ran it has ended. \`deepread jobs ${job.id} --wait\` goes on with it.`;
  }
  try {
    await runner.check();
  } catch {
    return "Redis does not answer. The job goes on once it does.";
  }
  const tickets = ticketsOfItems(job, await readItems(catalogue, job, job.open.slice(0, ITEMS_LOOKED_AT)));
  for (const queue of new Set(tickets.map(queueOf))) {
    if ((await runner.capacity(queue)) === 0)
      return `No worker is running on the ${queue} queue. Start one: \`deepread worker ${queue}\`.`;
  }
  const reason = await live.waiting(job.id);
  const [first] = tickets;
  if (reason || !first) return reason || null;
  const place = job.status === "queued" || job.total === 1 ? await runner.placeOf(first) : undefined;
  return place === undefined ? null : `Number ${place + 1} in line for the ${queueOf(first)} queue.`;
}
