import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Ports } from "../ports.ts";
import { Deferral, type Work } from "../stages/stage.ts";
import type { Tokens } from "./ledger.ts";

const MINUTE_MS = 60_000;

/** A turn may be shortened while we sleep, and the job paused. */
const LONGEST_SLEEP_MS = 1000;

/** Waits for a request's turn, and gives a function that corrects its cost afterwards. */
export type RateLimiter = (work: Work, estimate: Tokens) => Promise<(used: Tokens | null) => Promise<void>>;

/** Spaces chat requests evenly across all workers. Single questions go before cells. */
export function openRateLimiter({ settings, live }: Pick<Ports, "settings" | "live">): RateLimiter {
  const { DEEPREAD_REQUESTS_PER_MINUTE: requests = Infinity, DEEPREAD_TOKENS_PER_MINUTE: tokens = Infinity } = settings;
  if (requests === Infinity && tokens === Infinity) return async () => async () => {};
  const costMs = (count: number): number => Math.max(MINUTE_MS / requests, (count * MINUTE_MS) / tokens);
  // Only the first in each line asks, or hundreds of cells would poll Redis.
  const [questionLine, cellLine] = [pLimit(1), pLimit(1)];

  async function awaitTurn(work: Work, cost: number, urgent: boolean): Promise<void> {
    for (;;) {
      work.signal.throwIfAborted();
      if (work.job.status === "paused") throw new Deferral("The batch is paused.");
      const wait = await live.takeTurn(cost, urgent);
      if (wait <= 0) return;
      const pause = Math.min(wait, LONGEST_SLEEP_MS);
      await work.waitFor("Waiting for the rate limit of the chat model.", pause);
      await sleep(pause, undefined, { signal: work.signal });
    }
  }

  return async (work, { input_tokens }) => {
    const urgent = work.job.spec.kind === "question";
    const cost = costMs(input_tokens);
    await (urgent ? questionLine : cellLine)(() => awaitTurn(work, cost, urgent));
    return async (used) => {
      const correction = used ? costMs(used.input_tokens + used.output_tokens) - cost : 0;
      if (correction !== 0) await live.lengthenTurn(correction);
    };
  };
}
