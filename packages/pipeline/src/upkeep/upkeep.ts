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
    everyMs: number,
    isShared: boolean,
    chore: () => Promise<unknown>,
  ): Promise<void> {
    const once = async (): Promise<unknown> => (!isShared || (await takeTurnAt(catalogue, name, everyMs))) && chore();
    while (!signal.aborted) {
      const startedAt = Date.now();
      await track(name, once());
      const rest = name === "lease" ? 0 : Math.min((Date.now() - startedAt) * REST_FACTOR, everyMs * REST_FACTOR);
      await sleep(Math.max(everyMs, rest), undefined, { signal }).catch(() => {});
    }
  }

  const notify = (job: JobRecord): void => void track("webhook", deliverWebhook(ports, job));

  if (owner !== null) void repeat("lease", PROCESS_LEASE_MS / 6, false, () => renewLease(catalogue, owner));
  void repeat("reconcile", RECONCILE_MS, owner === null, () => reconcile(ports, mayAdopt));
  void repeat("tidy", TIDY_MS, true, () => tidyDocuments(ports));
  void repeat("sweep", SWEEP_MS, true, () => sweep(ports, signal));
  if (settings.DEEPREAD_WEBHOOK_SECRET) {
    void repeat("webhooks", WEBHOOKS_MS, false, async () => {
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
