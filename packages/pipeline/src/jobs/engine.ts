import { DeepreadError, describeError, isAtRest, messageOf, toDeepreadError } from "@deepread/core";
import { type ItemRecord, itemKey, type JobRecord } from "@deepread/store";
import type { Logger } from "pino";
import { countStage } from "../metrics.ts";
import type { Ports, TicketHandler, Verdict } from "../ports.ts";
import { Deferral, type Stage, type StageResult, type Work } from "../stages/stage.ts";
import { openStages } from "../stages/table.ts";
import { advanceJob } from "./advance.ts";
import { currentItem } from "./items.ts";
import { type JobHandle, JobWatch } from "./job-watch.ts";
import { linkedSignal } from "./linked-signal.ts";
import { sharedPerJob } from "./per-job.ts";
import { NEWER_FORMAT_PAUSE_MS, nextTry } from "./retry-policy.ts";
import { ingestRowOf } from "./rows.ts";
import { type Ticket, taskKey, ticketKey, ticketsFor } from "./ticket.ts";

/** While our own stores are down nothing can be recorded, so no try is counted and the pause stays short. */
const STORE_DOWN_PAUSE_MS = 2000;

/** A reason for waiting is shown a little longer than its pause, to bridge the try that follows. */
const REASON_MARGIN_MS = 2000;

/** Such a worker cannot send the ticket again, so its word has to last. */
const UNKNOWN_JOB_REASON_MS = 3_600_000;

/** No step is in the way of so many deaths by chance. */
const MAX_DEATHS = 10;

const DONE: Verdict = { kind: "done" };

/** Runs a ticket's stage, records what came of it, and decides about retries. Both runners call nothing else. */
export function createEngine(ports: Ports, onRest: (job: JobRecord) => void): TicketHandler {
  const { catalogue, live, runner, settings } = ports;
  const stages = openStages(ports);
  const watch = new JobWatch(catalogue);
  const underWay = new Map<string, Promise<Verdict>>();

  const advance = sharedPerJob<ItemRecord, never>(async (id, ended) => {
    const job = await advanceJob(ports, id, ended);
    if (job && isAtRest(job.status)) onRest(job);
    return [];
  });
  const markRunning = sharedPerJob<void, never>(async (id) => {
    await catalogue.jobs.update(id, (job) => (job?.status === "queued" ? { ...job, status: "running" } : undefined));
    return [];
  });

  async function handle(ticket: Ticket, stopping: AbortSignal, deaths: number, log: Logger): Promise<Verdict> {
    // Asked for together, the two records share a request.
    const reading = catalogue.items.get(itemKey(ticket.job_id, ticket.item));
    reading.catch(() => {});
    using handle = await watch.open(ticket.job_id);
    if (!handle) return passOver(ticket, log);
    const item = currentItem(handle.job, ticket.item, await reading);
    if (!isDue(item, ticket)) return DONE;
    // Only for show, so the stage need not wait for it.
    if (handle.job.status === "queued") markRunning(ticket.job_id).catch(() => {});

    const stage = stages[ticket.task.stage];
    using link = linkedSignal(handle.signal, stopping);
    const work = workOn(handle, item, ticket, link.signal);
    const startedAt = performance.now();
    let result: StageResult;
    try {
      if (deaths >= MAX_DEATHS)
        throw new DeepreadError(
          "limit_exceeded",
          `${deaths} workers died during its ${ticket.task.stage} stage; they may be short of memory`,
        );
      result = await stage.run(work);
    } catch (thrown) {
      if (handle.signal.aborted) return DONE;
      if (stopping.aborted) return { kind: "again", ticket, afterMs: 0 };
      if (thrown instanceof Deferral) return defer(ticket, thrown);
      const error = toDeepreadError(thrown);
      if (error.code === "newer_format" && runner.owner === null)
        return defer(ticket, new Deferral(error.message, NEWER_FORMAT_PAUSE_MS));
      const again = await retry(error, ticket, work, log);
      if (again) return again;
      result = await giveUp(stage, work, error);
    }
    const seconds = (performance.now() - startedAt) / 1000;
    const failure = result.patch?.error;
    countStage(live, ticket.task.stage, failure ? "failed" : "done", seconds);
    log.info({ seconds: Number(seconds.toFixed(3)), code: failure?.code }, failure ? "stage failed" : "stage done");
    const stored = await store(work.job, ticket, result, !(await reading));
    if (stored) await passOn(work.job, ticket, result, stored);
    return failure ? { kind: "failed", message: failure.message } : DONE;
  }

  /** Its job is at rest, or unknown here. */
  async function passOver({ job_id }: Ticket, log: Logger): Promise<Verdict> {
    if (await catalogue.jobs.get(job_id)) return DONE;
    log.warn("a ticket's job is not in this worker's catalogue");
    const reason =
      "A worker cannot find this job. Do all processes have the same ELASTICSEARCH_URL, or else DEEPREAD_HOME?";
    await live.setWaiting(job_id, reason, UNKNOWN_JOB_REASON_MS);
    return DONE;
  }

  function workOn(handle: JobHandle, item: ItemRecord, { task, job_id }: Ticket, signal: AbortSignal): Work {
    return {
      get job() {
        return handle.job;
      },
      item,
      task,
      signal,
      waitFor: (reason, forMs) => live.setWaiting(job_id, reason, forMs + REASON_MARGIN_MS),
    };
  }

  async function defer(ticket: Ticket, { message, afterMs }: Deferral): Promise<Verdict> {
    if (afterMs === undefined) {
      // A command may end as soon as its batch has paused, before any chore comes round to the webhook.
      const job = await catalogue.jobs.get(ticket.job_id);
      if (job) onRest(job);
      return DONE;
    }
    await live.setWaiting(ticket.job_id, message, afterMs + REASON_MARGIN_MS);
    return { kind: "again", ticket, afterMs };
  }

  async function retry(error: DeepreadError, ticket: Ticket, work: Work, log: Logger): Promise<Verdict | undefined> {
    // Messages may quote a document or a prompt, so they go to the job and not to the log.
    if (error.code === "internal") log.error({ at: framesOf(error.cause ?? error) }, "unexpected error");
    const next = nextTry(error, ticket, work.job, settings);
    if (!next) return undefined;
    countStage(live, ticket.task.stage, "retried");
    log.warn({ code: error.code, ...next }, "stage will be retried");
    await work.waitFor(`Retrying the ${ticket.task.stage} stage: ${error.message}`, next.afterMs);
    return { kind: "again", ticket: { ...ticket, attempts: next.attempts }, afterMs: next.afterMs };
  }

  /** Undefined when another run of the same task came first. */
  async function store(
    job: JobRecord,
    ticket: Ticket,
    result: StageResult,
    isNew: boolean,
  ): Promise<ItemRecord | undefined> {
    let written: ItemRecord | undefined;
    function change(stored?: ItemRecord): ItemRecord | undefined {
      const current = currentItem(job, ticket.item, stored);
      written = isDue(current, ticket) ? afterTask({ ...current, epoch: job.epoch }, ticket, result) : undefined;
      return written;
    }
    const first = isNew ? change() : undefined;
    if (!first || !(await catalogue.items.create([first]))[0])
      await catalogue.items.update(itemKey(job.id, ticket.item), change);
    return written;
  }

  async function passOn(job: JobRecord, ticket: Ticket, result: StageResult, item: ItemRecord): Promise<void> {
    if (item.tasks.length) {
      const isFresh = result.next !== undefined || ticket.task.stage !== item.tasks[0]?.stage;
      if (isFresh) await runner.enqueue(ticketsFor(job, item.index, item.tasks));
      return;
    }
    if (item.file) await live.publish(job.id, "document", ingestRowOf(item.file, item.error));
    await result.afterRecorded?.(item);
    await advance(job.id, item);
  }

  return (ticket, stopping, deaths = 0) => {
    const key = ticketKey(ticket);
    const { job_id, correlation_id, item, task } = ticket;
    const log = ports.log.child({ job_id, correlation_id, item, stage: task.stage });
    // A ticket that comes twice to one process shares the first one's run.
    const running =
      underWay.get(key) ??
      handle(ticket, stopping, deaths, log)
        .catch(async (error: unknown): Promise<Verdict> => {
          log.warn(describeError(error), "a store failed; the stage will be tried again");
          await live.setWaiting(
            job_id,
            `A worker cannot go on: ${messageOf(error)}`,
            STORE_DOWN_PAUSE_MS + REASON_MARGIN_MS,
          );
          return { kind: "again", ticket, afterMs: STORE_DOWN_PAUSE_MS };
        })
        .finally(() => underWay.delete(key));
    underWay.set(key, running);
    return running;
  };
}

const isDue = (item: ItemRecord, { task }: Ticket): boolean => item.tasks.some((due) => taskKey(due) === taskKey(task));

function giveUp(stage: Stage, work: Work, { code, message, blame }: DeepreadError): Promise<StageResult> {
  return stage.giveUp(work, {
    code,
    message: blame === "passing" ? `the ${work.task.stage} stage gave up: ${message}` : message,
  });
}

function afterTask(item: ItemRecord, { task }: Ticket, { next = [], afterwards, patch }: StageResult): ItemRecord {
  const tasks = [...item.tasks.filter((due) => taskKey(due) !== taskKey(task)), ...next];
  const following = afterwards ?? item.afterwards;
  if (tasks.length || !following) return { ...item, ...patch, tasks, afterwards: following };
  return { ...item, ...patch, tasks: [following], afterwards: null };
}

const framesOf = (error: unknown): string[] =>
  error instanceof Error ? (error.stack?.match(/^ {4}at .*/gm) ?? []).map((frame) => frame.trim()) : [];
