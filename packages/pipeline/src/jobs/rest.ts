import type { Failure } from "@deepread/core";
import type { JobRecord } from "@deepread/store";

const noticeOf = ({ webhook_url }: JobRecord, at: string): JobRecord["notice"] =>
  webhook_url === null ? null : { at, attempts: 0, due: 0 };

/** Jobs come to rest only through these two, so that a webhook hears of each time. */
export function paused(job: JobRecord, pause_reason: string): JobRecord {
  return { ...job, status: "paused", pause_reason, notice: noticeOf(job, new Date().toISOString()) };
}

export function ended(job: JobRecord, status: "completed" | "failed" | "cancelled", error: Failure | null): JobRecord {
  const ended_at = new Date().toISOString();
  return { ...job, status, error, pause_reason: null, ended_at, notice: noticeOf(job, ended_at) };
}

/** A notice that is still undelivered would no longer be true. */
export function woken(job: JobRecord): JobRecord {
  const counts = { ...job.counts, refused: 0 };
  return { ...job, status: "running", pause_reason: null, ended_at: null, notice: null, counts };
}
