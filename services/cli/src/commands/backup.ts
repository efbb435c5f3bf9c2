import { type BackupSummary, backUp, restore as restoreFrom } from "@deepread/pipeline/backup";
import { type OutputOptions, plural, printResult } from "../output.ts";
import { ProgressBar } from "../progress.ts";
import { withStores } from "../session.ts";

const sizeOf = ({ records, blobs }: BackupSummary): string =>
  `${plural(records.documents ?? 0, "document")}, ${plural(records.jobs ?? 0, "job")} and ${plural(blobs, "blob")}`;

export async function backup(folder: string, flags: OutputOptions): Promise<void> {
  const summary = await withStores("backup", ({ ports }) => backUp(ports, folder));
  await printResult(flags, summary, () => `Saved ${sizeOf(summary)} in ${folder}`);
}

export async function restore(folder: string, flags: OutputOptions): Promise<void> {
  const summary = await withStores("restore", async ({ ports }) => {
    using bar = new ProgressBar("documents");
    let done = 0;
    return await restoreFrom(ports, folder, (total) => bar.update({ done: ++done, total }));
  });
  await printResult(flags, summary, () => `Restored ${sizeOf(summary)}`);
}
