import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { DeepreadError, type ExportOptions, exportOptionsSchema } from "@deepread/core";
import { type OutputOptions, print, printResult, tell } from "../output.ts";
import { renderSummary } from "../render/job.ts";
import { openSession, type Session } from "../session.ts";
import { checkWritable, saveUserFile } from "../user-files.ts";

export interface ExportFlags extends OutputOptions {
  out?: string;
  grid?: boolean;
  failed?: boolean;
}

export async function exportOptionsOf({ out, grid, failed }: ExportFlags): Promise<ExportOptions> {
  const format = out === undefined ? "jsonl" : extname(out).slice(1).toLowerCase();
  const options = exportOptionsSchema.safeParse({
    format,
    layout: grid ? "grid" : "rows",
    only: failed ? "failed" : undefined,
  }).data;
  if (!options) throw new DeepreadError("invalid_request", `--out ${out}: the name must end in .csv, .xlsx or .jsonl`);
  if (out !== undefined) await checkWritable(out);
  return options;
}

/** To the file of `--out`, or to standard output. */
export async function writeResults({ operations }: Session, id: string, flags: ExportFlags): Promise<void> {
  const bytes = await operations.exportResults(id, await exportOptionsOf(flags));
  if (flags.out === undefined) return pipeline(bytes, process.stdout, { end: false });
  await saveUserFile(flags.out, bytes);
  tell(`Wrote ${flags.out}`);
}

export async function results(id: string, flags: ExportFlags & { summary?: boolean }): Promise<void> {
  await using session = await openSession();
  if (flags.summary) {
    if (flags.out !== undefined) await writeResults(session, id, flags);
    const summary = await session.operations.summary(id);
    await printResult(flags, summary, () => renderSummary(summary.columns));
  } else if (flags.json && flags.out === undefined) {
    const lines = String(await buffer(await session.operations.exportResults(id, await exportOptionsOf(flags))));
    await print(`{"rows":[${lines.trimEnd().replaceAll("\n", ",")}]}`);
  } else {
    await writeResults(session, id, flags);
    if (flags.json) await print(JSON.stringify({ output: flags.out }));
  }
}
