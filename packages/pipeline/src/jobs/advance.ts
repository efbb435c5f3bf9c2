import { hasEnded, isAtRest } from "@deepread/core";
import { type ItemRecord, itemsOf, type JobRecord } from "@deepread/store";
import type { Ports } from "../ports.ts";
import { currentItem, GATHERING_ITEM, readItems, ticketsOfItems } from "./items.ts";
import { ended, paused } from "./rest.ts";

/** Enough files that the slowest stage always has some waiting. */
const INGEST_WINDOW = 500;

/** Twice what the workers hold keeps them busy, and lets a second batch get its turn soon. */
const CELLS_PER_SLOT = 2;
const MIN_BATCH_WINDOW = 32;
const MAX_BATCH_WINDOW = 5000;

/** So many are a spent credit or a revoked key, and not a few bad documents. The rest would fail alike. */
const REFUSALS_TO_PAUSE = 1000;

type AdvancePorts = Pick<Ports, "catalogue" | "runner" | "log" | "live">;

/**
 * Counts the items that have ended, opens further ones in their place, and ends the job after the last.
 * With `finished`, only those items are looked at. Without it all open ones are, and their tickets are sent again.
 */
export async function advanceJob(
  ports: AdvancePorts,
  id: string,
  finished?: ItemRecord[],
): Promise<JobRecord | undefined> {
  let due: ItemRecord[] = [];
  let endsHere = false;
  const job = await ports.catalogue.jobs.update(id, async (stored) => {
    [due, endsHere] = [[], false];
    if (!stored || hasEnded(stored.status)) return undefined;
    const next = structuredClone(stored);
    const justEnded = new Map(finished?.map((item) => [item.index, item]));
    const looked = finished
      ? next.open.flatMap((index) => (justEnded.has(index) ? currentItem(next, index, justEnded.get(index)) : []))
      : await readItems(ports.catalogue, next, next.open);
    const unfinished = tally(next, looked);
    due = [...(finished ? [] : unfinished), ...(await fillWindow(ports, next))];
    endsHere = next.open.length === 0 && next.cursor >= next.total && next.retry_cursor === null;
    if (endsHere) return concluded(next);
    return JSON.stringify(next) === JSON.stringify(stored) ? undefined : next;
  });
  if (!job) return undefined;
  if (endsHere) noteEnd(ports, job);
  if (!isAtRest(job.status) && job.owner === ports.runner.owner) await ports.runner.enqueue(ticketsOfItems(job, due));
  return job;
}

export function noteEnd({ log, live }: Pick<Ports, "log" | "live">, job: JobRecord): void {
  const { id, correlation_id, status, counts, spec } = job;
  log.info({ job_id: id, correlation_id, status, done: counts.done, failed: counts.failed }, "job ended");
  live.announceEnd(id);
  live.count(`deepread_jobs_total{kind="${spec.kind}",status="${status}"}`, 1);
}

/** Moves ended items from the window into the counts, and returns the others. */
function tally(job: JobRecord, items: ItemRecord[]): ItemRecord[] {
  const finished = items.filter(({ tasks }) => tasks.length === 0);
  const closed = new Set(finished.map(({ index }) => index));
  job.open = job.open.filter((index) => !closed.has(index));
  const { counts } = job;
  for (const { index, error, gathered, reused, answer, file } of finished) {
    if (error) job.error ??= { code: error.code, message: file ? `${file.name}: ${error.message}` : error.message };
    if (index === GATHERING_ITEM) {
      job.total = gathered ?? 0;
      continue;
    }
    counts.done++;
    if (error) counts.failed++;
    if (reused) counts.reused++;
    if (answer && !reused) counts.refused = 0;
    if (error?.code === "model_rejected" && job.spec.kind === "batch" && ++counts.refused === REFUSALS_TO_PAUSE) {
      const advice = `Mend that, then retry the job. ${error.message}`;
      Object.assign(job, paused(job, `The model refused ${REFUSALS_TO_PAUSE} cells in a row. ${advice}`));
    }
    if (answer) counts.outcomes[answer.outcome] = (counts.outcomes[answer.outcome] ?? 0) + 1;
    if (file?.status !== "failed" && (file || answer)) counts.useful++;
  }
  return items.filter(({ tasks }) => tasks.length > 0);
}

async function fillWindow({ catalogue, runner }: AdvancePorts, job: JobRecord): Promise<ItemRecord[]> {
  const opened: ItemRecord[] = [];
  const window =
    job.spec.kind === "batch"
      ? Math.min(Math.max((await runner.capacity("agent")) * CELLS_PER_SLOT, MIN_BATCH_WINDOW), MAX_BATCH_WINDOW)
      : INGEST_WINDOW;
  while (job.open.length < window && (job.retry_cursor !== null || job.cursor < job.total)) {
    const room = window - job.open.length;
    let indexes: number[];
    if (job.retry_cursor === null) {
      indexes = Array.from({ length: Math.min(room, job.total - job.cursor) }, (_, offset) => job.cursor + offset);
      job.cursor += indexes.length;
    } else {
      const failed = await catalogue.items.list({
        tags: itemsOf(job.id, "failed"),
        cursor: job.retry_cursor,
        limit: room,
      });
      indexes = failed.records
        .filter(({ epoch, index }) => epoch < job.epoch && index < job.cursor && !job.open.includes(index))
        .map(({ index }) => index);
      job.retry_cursor = failed.nextCursor;
    }
    job.open.push(...indexes);
    opened.push(...tally(job, await readItems(catalogue, job, indexes)));
  }
  return opened;
}

/** A job fails only when nothing came of it. Otherwise its counts and rows tell what failed. */
function concluded(job: JobRecord): JobRecord {
  const { error, counts } = job;
  if (!error || counts.useful > 0) return ended(job, "completed", null);
  const message = counts.failed > 1 ? `All ${counts.failed} failed. The first: ${error.message}` : error.message;
  return ended(job, "failed", { ...error, message });
}
