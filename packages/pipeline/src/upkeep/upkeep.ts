import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "@deepread/core";
import type { JobRecord } from "@deepread/store";
import { PROCESS_LEASE_MS, renewLease, takeTurnAt } from "../inline/leases.ts";
import { deliverWebhook } from "../jobs/webhooks.ts";
import type { Ports } from "../ports.ts";
import { reconcile } from "./reconcile.ts";
import { sweep, tidyDocuments } from "./sweep.ts";

const RECONCILE_MS = 3000;
const WEBHOOKS_MS = 1000;
const TIDY_MS = 60_000;
const SWEEP_MS = 3_600_000;

/** Under a long backlog a chore takes long; it then rests this many times as long as it worked. */
const REST_FACTOR = 5;

/** A lease then survives several renewals that fail. */
const RENEW_MS = PROCESS_LEASE_MS / 6;

interface Schedule {
  everyMs: number;
  /** One process does it for all. */
  isShared?: boolean;
  /** It takes no longer rest after a long run. */
  isPunctual?: boolean;
}

export interface Upkeep {
  /** Sends a job's webhook without waiting for the next round. */
  notify(job: JobRecord): void;
  stop(): Promise<void>;
}

/** The chores of every working process. Where one process is enough for a chore, they take turns. */
export function startUpkeep(ports: Ports, mayAdopt: (job: JobRecord) => boolean): Upkeep {
  const { catalogue, runner, log, settings } = ports;
  const { owner } = runner;
  const stopping = new AbortController();
  const { signal } = stopping;
  const underWay = new Set<Promise<void>>();

  function track(name: string, work: Promise<unknown>): Promise<void> {
    const tracked: Promise<void> = work
      .catch((error: unknown) => signal.aborted || log.warn({ chore: name, ...describeError(error) }, "a chore failed"))
      .then(() => void underWay.delete(tracked));
    underWay.add(tracked);
    return tracked;
  }

  async function repeat(
    name: string,
    { everyMs, isShared, isPunctual }: Schedule,
    chore: () => Promise<unknown>,
  ): Promise<void> {
    const once = async (): Promise<unknown> => (!isShared || (await takeTurnAt(catalogue, name, everyMs))) && chore();
    while (!signal.aborted) {
      const startedAt = Date.now();
      await track(name, once());
      const rest = isPunctual ? 0 : Math.min(Date.now() - startedAt, everyMs) * REST_FACTOR;
      await sleep(Math.max(everyMs, rest), undefined, { signal }).catch(() => {});
    }
  }

  const notify = (job: JobRecord): void => void track("webhook", deliverWebhook(ports, job));

  if (owner !== null) void repeat("lease", { everyMs: RENEW_MS, isPunctual: true }, () => renewLease(catalogue, owner));
  void repeat("reconcile", { everyMs: RECONCILE_MS, isShared: owner === null }, () => reconcile(ports, mayAdopt));
  void repeat("tidy", { everyMs: TIDY_MS, isShared: true }, () => tidyDocuments(ports));
  void repeat("sweep", { everyMs: SWEEP_MS, isShared: true }, () => sweep(ports, signal));
  if (settings.DEEPREAD_WEBHOOK_SECRET) {
    void repeat("webhooks", { everyMs: WEBHOOKS_MS }, async () => {
      for await (const job of catalogue.jobs.scan(["webhook_due"])) notify(job);
    });
  }

  return {
    notify,
    async stop() {
      stopping.abort();
      await Promise.all(underWay);
    },
  };
}
