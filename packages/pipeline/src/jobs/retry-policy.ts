import type { DeepreadError, Settings } from "@deepread/core";
import type { JobRecord } from "@deepread/store";
import type { Ticket } from "./ticket.ts";

/** Someone is waiting for a single question, and would rather hear soon that the model is down. */
const QUESTION_ATTEMPTS = 4;

/** A server that throttles is alive, so it is given five times as many tries. */
const THROTTLED_SHARE = 0.2;

const MAX_PAUSE_MS = 60_000;

/** A longer Retry-After is more likely a mistake or a daily quota; asking again costs nothing. */
const MAX_RETRY_AFTER_MS = 900_000;

/** During an upgrade, a worker leaves what a later release wrote to the workers that can read it. */
export const NEWER_FORMAT_PAUSE_MS = 30_000;

/** When to try again after an error; undefined when it is lasting, or the tries are spent. */
export function nextTry(
  error: DeepreadError,
  ticket: Ticket,
  { spec }: JobRecord,
  settings: Settings,
): { attempts: number; afterMs: number } | undefined {
  if (error.blame !== "passing") return undefined;
  const allowed = Math.min(settings.DEEPREAD_MAX_ATTEMPTS, spec.kind === "question" ? QUESTION_ATTEMPTS : Infinity);
  const attempts = ticket.attempts + (error.code === "rate_limited" ? THROTTLED_SHARE : 1);
  if (attempts >= allowed) return undefined;
  const backOff = Math.min(settings.DEEPREAD_RETRY_SECONDS * 1000 * 2 ** ticket.attempts, MAX_PAUSE_MS);
  const pause = Math.min(error.retryAfterMs ?? backOff, MAX_RETRY_AFTER_MS);
  // Spread out, so that all who failed together do not return together.
  return { attempts, afterMs: Math.ceil(pause * (1 + Math.random() / 4)) };
}
