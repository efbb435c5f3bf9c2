import type { Job, SubmitOptions } from "@deepread/core";
import { type OutputOptions, printResult } from "./output.ts";
import { renderJob } from "./render/job.ts";

export interface SubmitFlags extends OutputOptions {
  corpus: string;
  wait: boolean;
  idempotencyKey?: string;
  webhook?: string;
}

export const submitOptionsOf = ({ idempotencyKey }: SubmitFlags): SubmitOptions => ({ idempotencyKey });

/** Prints a job. One that failed in whole or part, or stopped short, makes the command fail. */
export async function reportJob(
  options: OutputOptions,
  job: Job,
  render = (): string => renderJob(job),
): Promise<void> {
  const isUnderWay = job.status === "queued" || job.status === "running";
  if (job.progress.failed > 0 || !(isUnderWay || job.status === "completed")) process.exitCode = 1;
  await printResult(options, job, render);
}
