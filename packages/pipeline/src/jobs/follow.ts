import { setTimeout as sleep } from "node:timers/promises";
import { isAtRest, type Job, type JobEvent } from "@deepread/core";
import type { Ports } from "../ports.ts";
import { describeJob, requireJob } from "./describe-job.ts";

const MIN_POLL_MS = 10;
const MAX_POLL_MS = 250;

/** Looking up why a job waits costs several requests. */
const SNAPSHOT_MS = 500;

export const END_EVENT_ID = "end";

/** A tenth of the time waited so far: a quick job is seen to end at once, and a long one costs little. */
const pollPause = (since: number): number => Math.min(Math.max((Date.now() - since) / 10, MIN_POLL_MS), MAX_POLL_MS);

export async function awaitJob(ports: Ports, id: string, waitSeconds: number, signal?: AbortSignal): Promise<Job> {
  const since = Date.now();
  for (;;) {
    const job = await requireJob(ports, id);
    const left = since + waitSeconds * 1000 - Date.now();
    if (isAtRest(job.status) || left <= 0 || signal?.aborted) return describeJob(ports, job);
    await sleep(Math.min(pollPause(since), left));
  }
}

export async function* jobEvents(
  ports: Ports,
  id: string,
  after?: string,
  signal?: AbortSignal,
): AsyncGenerator<JobEvent> {
  const since = Date.now();
  let latest = after && /^\d{1,16}-\d{1,16}$/.test(after) ? after : undefined;
  let told = { progress: "", waiting: null as string | null, at: 0 };
  while (!signal?.aborted) {
    // Read first: whatever happened before the job came to rest is then among the events.
    const record = await requireJob(ports, id);
    for (
      let events = await ports.live.eventsAfter(id, latest);
      events.length;
      events = await ports.live.eventsAfter(id, latest)
    ) {
      yield* events;
      latest = events.at(-1)?.id ?? latest;
      if (!isAtRest(record.status) && Date.now() - told.at >= SNAPSHOT_MS) break;
    }
    if (isAtRest(record.status))
      return yield { id: END_EVENT_ID, event: "end", data: await describeJob(ports, record) };
    if (Date.now() - told.at >= SNAPSHOT_MS) {
      const { status, progress, waiting } = await describeJob(ports, record);
      const now = { progress: JSON.stringify([status, progress]), waiting, at: Date.now() };
      if (now.progress !== told.progress) yield { id: null, event: "progress", data: { status, ...progress } };
      if (now.waiting !== told.waiting) yield { id: null, event: "waiting", data: { reason: waiting } };
      told = now;
    }
    await sleep(pollPause(since));
  }
}
