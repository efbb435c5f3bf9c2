import type { Failure } from "@deepread/core";
import type { ItemRecord, JobRecord, Task } from "@deepread/store";

export interface Work {
  /** Kept fresh while the stage runs. */
  readonly job: JobRecord;
  item: ItemRecord;
  task: Task;
  signal: AbortSignal;
  /** Tells users what holds the job up. */
  waitFor(reason: string, forMs: number): Promise<void>;
}

/** What comes next, as data. With no task left the item ends, and has failed if it has an error. */
export interface StageResult {
  next?: Task[];
  /** Follows once all of `next` are done. */
  afterwards?: Task;
  patch?: Partial<Pick<ItemRecord, "error" | "file" | "gathered" | "answer" | "seconds" | "reused" | "position">>;
  /** Runs once the item's end is stored. It may be lost in a crash. */
  afterRecorded?(item: ItemRecord): Promise<void>;
}

/** Running a stage twice must do no harm. */
export interface Stage {
  run(work: Work): Promise<StageResult>;
  /** After a lasting error, or the last try. */
  giveUp(work: Work, failure: Failure): Promise<StageResult>;
}

/** Thrown by a stage that cannot go on yet. No try is counted. Without a time, resuming the job sends it again. */
export class Deferral extends Error {
  readonly afterMs: number | undefined;

  constructor(reason: string, afterMs?: number) {
    super(reason);
    this.afterMs = afterMs;
  }
}
