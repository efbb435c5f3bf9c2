import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import {
  type BatchQuestion,
  batchRowSchema,
  DeepreadError,
  isAtRest,
  type Job,
  type Metadata,
  type Prices,
} from "@deepread/core";
import { readQuestionFile } from "@deepread/extract/rows/questions";
import { beginWork, follow } from "../follow.ts";
import { plural, tell } from "../output.ts";
import { renderJob } from "../render/job.ts";
import { reportJob, type SubmitFlags, submitOptionsOf } from "../report-job.ts";
import { openSession, type Session } from "../session.ts";
import { readUserFile } from "../user-files.ts";
import { type ExportFlags, exportOptionsOf, writeResults } from "./results.ts";

export interface CapFlags {
  maxTokens?: number;
  maxCost?: number;
}

interface BatchFlags extends SubmitFlags, ExportFlags, CapFlags, PriceFlags {
  doc?: string[];
  where?: Metadata;
  eachDocument?: boolean;
  estimate?: boolean;
  sample?: number;
  fresh?: boolean;
}

export interface PriceFlags {
  priceInput?: number;
  priceCachedInput?: number;
  priceOutput?: number;
}

const FAILURES_SHOWN = 20;

export function pricesOf({
  priceInput: input,
  priceOutput: output,
  priceCachedInput: cached_input,
}: PriceFlags): Prices | undefined {
  if (input !== undefined && output !== undefined) return { input, output, cached_input };
  if ((input ?? output ?? cached_input) === undefined) return undefined;
  throw new DeepreadError("invalid_request", "Prices need both --price-input and --price-output.");
}

async function readQuestions(path: string): Promise<BatchQuestion[]> {
  const { questions, unusedColumns, faults } = await readQuestionFile(await readUserFile(path), path);
  if (unusedColumns.length) tell(`${path}: these columns are not used: ${unusedColumns.join(", ")}`);
  for (const fault of faults.slice(0, FAILURES_SHOWN)) tell(`${path}: ${fault}`);
  if (faults.length > FAILURES_SHOWN)
    tell(`${path}: and ${plural(faults.length - FAILURES_SHOWN, "more invalid row")}`);
  return questions;
}

export async function batch(path: string, flags: BatchFlags): Promise<void> {
  const { doc: docs, where, eachDocument: each_document, estimate, sample, fresh, out } = flags;
  if (out === undefined && flags.wait && !estimate)
    throw new DeepreadError("invalid_request", "Name a file for the answers with --out.");
  if (out !== undefined && resolve(out) === resolve(path))
    throw new DeepreadError("invalid_request", "--out would overwrite the questions.");
  if (out !== undefined && estimate) tell(`An estimate leaves ${out} alone.`);
  await exportOptionsOf(flags);
  const limits = { prices: pricesOf(flags), max_tokens: flags.maxTokens, max_cost: flags.maxCost };
  const request = {
    questions: await readQuestions(path),
    docs,
    where,
    each_document,
    estimate,
    sample,
    fresh,
    ...limits,
    webhook_url: flags.webhook,
  };

  await using session = await openSession(flags);
  await beginWork(session, flags);
  const job = await session.operations.batch(flags.corpus, request, submitOptionsOf(flags));
  if (!estimate) tell(`Batch ${job.id}. \`deepread results ${job.id} --out FILE\` exports its rows at any time.`);
  await finishJob(session, job, estimate ? { ...flags, out: undefined } : flags);
}

/** Waits for a job if asked to, exports its rows, and says what failed and what to do next. */
export async function finishJob(
  session: Session,
  started: Job,
  flags: ExportFlags & { wait: boolean; watching?: boolean },
): Promise<void> {
  let job = flags.wait ? await follow(session, started, flags) : started;
  if (job.status === "paused" && session.inline) {
    // Requests in flight are paid for, so their replies are worth a short wait.
    await session.inline.ports.runner.drain(session.settings.DEEPREAD_DRAIN_SECONDS);
    job = await session.operations.job(job.id);
  }
  const { id, status, progress } = job;
  if (isAtRest(status) && flags.out !== undefined) await writeResults(session, id, flags);
  else if (flags.out !== undefined)
    tell(`${flags.out} is not written yet: \`deepread results ${id} --out ${flags.out}\` does that.`);
  if (job.kind === "batch" && progress.failed > 0) await tellFailedCells(session, job);
  if (status === "paused")
    tell(`\`deepread resume ${id} --out FILE\` goes on with it; --max-tokens and --max-cost raise its caps.`);
  await reportJob(flags, job, () => renderJob(job));
}

async function tellFailedCells({ operations }: Session, { id, progress }: Job): Promise<void> {
  const input = Readable.from(await operations.exportResults(id, { only: "failed" }));
  let shown = 0;
  for await (const line of createInterface({ input })) {
    if (++shown > FAILURES_SHOWN) break;
    const row = batchRowSchema.parse(JSON.parse(line));
    tell(`error: question ${row.id}${row.doc_name ? `, ${row.doc_name}` : ""}: ${row.error?.message}`);
  }
  input.destroy();
  tell(
    `${progress.failed} failed. \`deepread results ${id} --failed\` lists them, and \`deepread retry ${id}\` reruns them.`,
  );
}
