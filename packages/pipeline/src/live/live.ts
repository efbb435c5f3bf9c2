import type { EventEmitter } from "node:events";
import type { JobEvent } from "@deepread/core";

/** A client that has fallen further behind than this reads the results instead. */
export const EVENTS_KEPT = 5000;
export const EVENTS_KEPT_SECONDS = 3600;

/** Timers fire late, so a turn may begin this far in the past; otherwise the rate would fall short of its limit. */
export const TURN_SLACK_MS = 50;

/** State that processes share and can afford to lose. Only `takeTurn` and `counts` report a failure. */
export interface Live {
  publish(jobId: string, event: JobEvent["event"], data: JobEvent["data"]): Promise<void>;
  /** The next few, oldest first. Ids have the form `MILLISECONDS-SEQUENCE`. */
  eventsAfter(jobId: string, after: string | undefined): Promise<JobEvent[]>;
  announceEnd(jobId: string): void;
  /** Emits a job's id when it ends. It may miss one, so listeners also poll. */
  endings(): EventEmitter;
  /** An empty reason takes back the one before. */
  setWaiting(jobId: string, reason: string, forMs: number): Promise<void>;
  waiting(jobId: string): Promise<string | undefined>;
  /**
   * Occupies the chat server's rate limit for `costMs` and answers 0, or answers how long to wait before asking again.
   * An urgent caller that has to wait keeps the next turn from the others.
   */
  takeTurn(costMs: number, urgent: boolean): Promise<number>;
  /** Corrects the cost of a turn once it is known. */
  lengthenTurn(byMs: number): Promise<void>;
  /** Adds to a Prometheus counter, named with its labels. */
  count(series: string, amount: number): void;
  counts(): Promise<Record<string, number>>;
  close(): Promise<void>;
}
