import type { FilesView, ViewQuery } from "@deepread/core/console-views";
import { readItems } from "@deepread/pipeline/jobs/items";
import { ingestRowOf } from "@deepread/pipeline/jobs/rows";
import type { Ports } from "@deepread/pipeline/ports";
import type { JobRecord } from "@deepread/store";
import { failedIndexes } from "./failed-indexes.ts";

export async function filesView(ports: Ports, job: JobRecord, { offset, limit, only }: ViewQuery): Promise<FilesView> {
  const { catalogue } = ports;
  const listed = only ? await failedIndexes(ports, job) : Array.from({ length: job.total }, (_, index) => index);
  const indexes = listed.slice(offset, offset + limit);
  const items = (await readItems(catalogue, job, indexes)).flatMap(({ file, ...item }) =>
    file ? { ...item, file } : [],
  );
  const docIds = items.flatMap(({ file, tasks }) => (tasks.length > 0 && file.doc_id) || []);
  const underWay = await catalogue.documents.byIds(job.corpus, docIds);
  const files = items.map(({ file, tasks, error }) => {
    if (tasks.length === 0) return { ...ingestRowOf(file, error), stage: null };
    const document = underWay.find((candidate) => candidate?.doc_id === file.doc_id);
    // A document is live a moment before its item ends.
    const isLive = document?.live?.build === file.build;
    return { ...ingestRowOf(file, null), stage: isLive ? "indexing" : (document?.pending?.stage ?? "queued") };
  });
  return { files, total: listed.length };
}
