import { describeError, type QueueName, readVersioned, type Settings, toDeepreadError } from "@deepread/core";
import { concurrencyOf, TICKET_VERSION, type TicketHandler, ticketSchema, type Verdict } from "@deepread/pipeline";
import { NEWER_FORMAT_PAUSE_MS } from "@deepread/pipeline/jobs/retry-policy";
import { DelayedError, type Job, UnrecoverableError, Worker } from "bullmq";
import type { Logger } from "pino";
import { connectRedis } from "./connection.ts";

/** A killed worker's tickets are taken up within the two together. Parsers run in children, so no lock is lost to them. */
const LOCK_MS = 10_000;
const STALLED_CHECK_MS = 2000;

export interface Taker {
  /** Resolves when the tickets under way have ended. */
  finish(): Promise<void>;
  disconnect(): void;
}

export function takeTickets(
  queue: QueueName,
  handle: TicketHandler,
  stopping: AbortSignal,
  settings: Settings,
  log: Logger,
): Taker {
  async function verdictOn({ data, stalledCounter }: Job): Promise<Verdict> {
    try {
      return await handle(readVersioned("ticket", TICKET_VERSION, ticketSchema, data), stopping, stalledCounter);
    } catch (thrown) {
      const { code, message } = toDeepreadError(thrown);
      return code === "newer_format"
        ? { kind: "again", ticket: data, afterMs: NEWER_FORMAT_PAUSE_MS }
        : { kind: "failed", message };
    }
  }

  async function process(job: Job, token?: string): Promise<void> {
    const verdict = await verdictOn(job);
    if (verdict.kind === "failed") throw new UnrecoverableError(verdict.message);
    if (verdict.kind === "done") return;
    await job.updateData(verdict.ticket);
    await job.moveToDelayed(Date.now() + verdict.afterMs, token);
    throw new DelayedError();
  }

  const connection = connectRedis(settings, { maxRetriesPerRequest: null });
  const worker = new Worker(queue, process, {
    connection,
    prefix: settings.DEEPREAD_PREFIX,
    concurrency: concurrencyOf(settings, queue),
    lockDuration: LOCK_MS,
    lockRenewTime: LOCK_MS / 4,
    stalledInterval: STALLED_CHECK_MS,
    maxStalledCount: Number.MAX_SAFE_INTEGER,
    runRetryDelay: 1000,
  });
  // The readiness probe logs a lost Redis once; here it would be twice a second.
  worker.on("error", (error) =>
    log[connection.status === "ready" ? "warn" : "debug"]({ queue, ...describeError(error) }, "queue error"),
  );

  return {
    finish: () => worker.close(connection.status !== "ready"),
    disconnect() {
      void worker.disconnect().catch(() => {});
      connection.disconnect();
    },
  };
}
