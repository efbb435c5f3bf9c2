import { setTimeout as sleep } from "node:timers/promises";
import {
  DeepreadError,
  isAtRest,
  type Job,
  type JobEvent,
  jobSchema,
  parseReply,
  progressSchema,
  toDeepreadError,
} from "@deepread/core";
import { z } from "zod";
import { plural, tell } from "./output.ts";
import { ProgressBar } from "./progress.ts";
import type { Session } from "./session.ts";

const NOUNS = { ingest: "files", batch: "cells", question: "question" };
const STORE_DOWN_PAUSE_MS = 2000;

const stageSchema = z.object({ name: z.string(), stage: z.string() });
const stepSchema = z.object({ name: z.string(), args: z.unknown() });

/**
 * With no servers, lets this process run stages. It first finishes any ingest into the corpus whose process died.
 * Other stranded jobs cost money, so they wait until they are asked for.
 */
export async function beginWork(
  session: Session,
  { corpus, jobId }: { corpus?: string; jobId?: string },
): Promise<void> {
  const { inline, operations } = session;
  if (!inline) return;
  const { strandedJobs } = await import("@deepread/pipeline/upkeep/reconcile");
  const stranded = corpus === undefined ? [] : await strandedJobs(inline.ports, corpus);
  await inline.start({ mayAdopt: (job) => job.id === jobId || (job.spec.kind === "ingest" && job.corpus === corpus) });
  for (const { id, spec, label } of stranded) {
    if (id === jobId) continue;
    if (spec.kind !== "ingest") {
      tell(`The ${spec.kind} ${id} was interrupted; \`deepread jobs ${id} --wait\` goes on with it.`);
      continue;
    }
    tell(`Finishing the interrupted ingest ${id} (${label}).`);
    const { status, progress } = await follow(session, await operations.job(id));
    if (status === "cancelled") throw new DeepreadError("cancelled", "Interrupted.");
    if (progress.failed) tell(`${plural(progress.failed, "file")} failed in it; see \`deepread jobs ${id}\`.`);
  }
}

/** Shows a job's progress until it has ended or paused. Ctrl-C does nothing to a job that is only being watched. */
export async function follow<Followed extends Job>(
  session: Session,
  job: Followed,
  { watching = false } = {},
): Promise<Followed> {
  if (isAtRest(job.status)) return job;
  using bar = new ProgressBar(NOUNS[job.kind]);
  bar.update(job.progress);
  const leaving = new AbortController();
  const onInterrupt = (): void =>
    void interrupt(session, job, watching, leaving).catch((error: unknown) => leaving.abort(error));
  process.on("SIGINT", onInterrupt);
  try {
    const show = display(bar);
    for (let after: string | undefined; ; ) {
      try {
        for await (const event of session.operations.events(job.id, { after, signal: leaving.signal })) {
          if (event.event === "end") return parseReply(jobSchema, event.data) as Followed;
          after = event.id ?? after;
          show(event);
        }
      } catch (thrown) {
        const error = toDeepreadError(thrown);
        if (error.blame !== "passing") throw error;
        show({ id: null, event: "waiting", data: { reason: error.message } });
      }
      leaving.signal.throwIfAborted();
      await sleep(STORE_DOWN_PAUSE_MS);
    }
  } finally {
    process.off("SIGINT", onInterrupt);
  }
}

/** Work that others do goes on without us, except a question, whose answer nobody would read. */
async function interrupt(
  { inline, operations }: Session,
  { id, kind }: Job,
  watching: boolean,
  leaving: AbortController,
): Promise<void> {
  if (watching) leaving.abort(new DeepreadError("cancelled", `No longer waiting for job ${id}.`));
  else if (inline && kind === "batch") await operations.pause(id);
  else if (inline || kind === "question") await operations.cancel(id);
  else leaving.abort(new DeepreadError("cancelled", `Job ${id} goes on. \`deepread cancel ${id}\` stops it.`));
}

function display(bar: ProgressBar): (event: JobEvent) => void {
  let lastReason: unknown;
  return ({ event, data }) => {
    if (event === "progress") {
      const { done, total, failed, spent } = progressSchema.parse(data);
      const details = [
        failed && `${failed} failed`,
        spent && plural(spent.input_tokens + spent.output_tokens, "token"),
      ];
      bar.update({ done, total, ...(spent && { detail: details.filter(Boolean).join(", ") }) });
    }
    const stage = event === "stage" && stageSchema.safeParse(data).data;
    if (stage) bar.update({ detail: `${stage.stage} ${stage.name}` });
    const step = event === "step" && stepSchema.safeParse(data).data;
    if (step) bar.update({ detail: `${step.name} ${JSON.stringify(step.args)}` });
    if (event !== "waiting" || typeof data.reason !== "string" || data.reason === lastReason) return;
    lastReason = data.reason;
    // A place in line, a rate limit and a fetch are the usual course of things, and change all the time.
    if (/^(Number|Waiting|Fetching) /.test(data.reason)) bar.update({ detail: data.reason });
    else bar.note(data.reason);
  };
}
