import { setTimeout as sleep } from "node:timers/promises";
import { describeError, isAtRest } from "@deepread/core";
import type { BatchSpec } from "@deepread/store";
import { paused } from "../jobs/rest.ts";
import type { Ports } from "../ports.ts";
import { Deferral, type Work } from "../stages/stage.ts";
import { isCapped, openBookkeeper, type Settlement, type Tokens } from "./ledger.ts";
import { openRateLimiter } from "./rate-limit.ts";

const RESERVATION_POLL_MS = 100;
const BOOKING_RETRY_MS = 1000;

/** A reservation that outlasts its request's time-out this many times was held by a worker that died. */
const RESERVATION_TIMEOUTS = 2;

export interface Gate {
  /** Awaited before each chat request; what it gives is awaited after it. */
  admitCall(estimate: Tokens): Promise<(used: Tokens | null) => Promise<void>>;
  /** Resolves once all that was spent is on the books. A request that we gave up waiting for is likely billed all the same. */
  close(wasAbandoned: boolean): Promise<void>;
}

/** Stands between one question and the chat model: pauses, caps and rate limits act here. */
export function openGates(ports: Ports): (work: Work) => Gate {
  const { catalogue, live, log, settings } = ports;
  const bookkeeper = openBookkeeper(catalogue);
  const awaitTurn = openRateLimiter(ports);

  async function reserve(work: Work, estimate: Tokens): Promise<boolean> {
    for (;;) {
      const { id, spec, status } = work.job;
      if (status === "paused") throw new Deferral("The batch is paused.");
      if (spec.kind !== "batch" || !isCapped(spec)) return false;
      const admission = await bookkeeper.reserve(
        id,
        work.item.index,
        estimate,
        spec,
        settings.OPENAI_TIMEOUT_SECONDS * 1000 * RESERVATION_TIMEOUTS,
      );
      if (admission === "granted") return true;
      if (admission === "full" && (await pauseAtCap(id, spec))) throw new Deferral("The batch has reached its cap.");
      await sleep(RESERVATION_POLL_MS, undefined, { signal: work.signal });
    }
  }

  /** Does nothing if the caps were raised in the meantime. */
  async function pauseAtCap(id: string, { max_tokens, max_cost }: BatchSpec): Promise<boolean> {
    const caps = [max_tokens !== null && `${max_tokens} tokens`, max_cost !== null && `a cost of ${max_cost}`];
    const reason = `It has reached its cap of ${caps.filter(Boolean).join(" or ")}. Resume it with a higher one.`;
    const job = await catalogue.jobs.update(id, (current) => {
      const same =
        current?.spec.kind === "batch" && current.spec.max_tokens === max_tokens && current.spec.max_cost === max_cost;
      return same && !isAtRest(current.status) ? paused(current, reason) : undefined;
    });
    return job?.status === "paused";
  }

  /** Outlasts a catalogue that is down, since a reply that is not booked would slip past the cap. */
  async function book({ job, item, signal }: Work, estimate: Tokens, used: Settlement): Promise<void> {
    for (;;) {
      try {
        return await bookkeeper.settle(job.id, item.index, estimate, used);
      } catch (error) {
        log.warn({ job_id: job.id, ...describeError(error) }, "spending could not be booked");
        if (signal.aborted) return;
        await sleep(BOOKING_RETRY_MS);
      }
    }
  }

  function count({ input_tokens, cached_input_tokens = 0, output_tokens }: Tokens): void {
    live.count("deepread_chat_requests_total", 1);
    live.count('deepread_tokens_total{kind="input"}', input_tokens);
    live.count("deepread_cached_tokens_total", cached_input_tokens);
    live.count('deepread_tokens_total{kind="output"}', output_tokens);
  }

  return (work) => {
    let booking: Promise<void> = Promise.resolve();
    let isReserved = false;
    /** A request that failed; whether it cost anything shows in what the question does next. */
    let failed: Tokens | undefined;
    function enter(estimate: Tokens, used: Settlement): void {
      failed = undefined;
      // Not awaited by the caller: the reply's checkpoint must not wait for the books.
      if (work.job.spec.kind === "batch" && (used !== "refused" || isReserved))
        booking = booking.then(() => book(work, estimate, used));
    }
    return {
      close(wasAbandoned) {
        if (failed) enter(failed, wasAbandoned ? "abandoned" : "refused");
        return booking;
      },
      async admitCall(estimate) {
        if (failed) enter(failed, "refused");
        const correctTurn = await awaitTurn(work, estimate);
        const { spec } = work.job;
        if (isReserved || (spec.kind === "batch" && isCapped(spec))) await booking;
        isReserved = await reserve(work, estimate);
        return async (used) => {
          if (used) {
            count(used);
            enter(estimate, used);
          } else failed = estimate;
          await correctTurn(used);
        };
      },
    };
  };
}
