import { hasEnded } from "@deepread/core";
import {
  BUILDS_FOLDER,
  citesTag,
  type DocumentRecord,
  documentKey,
  itemKey,
  itemsOf,
  type JobRecord,
} from "@deepread/store";
import { abandonUploads } from "../documents/documents.ts";
import { clearLitter } from "../documents/litter.ts";
import { JOBS_FOLDER, jobFolder } from "../jobs/job-blobs.ts";
import type { Ports } from "../ports.ts";

const DAY_MS = 86_400_000;

/** What nothing refers to may belong to an upload or a question still under way, and none of those lasts a day. */
const GRACE_MS = DAY_MS;

/** Between a document's record and its job's there are only a few writes. */
const SUBMISSION_MS = 60_000;

/** Finishes what a crash left half done. Cheap, so that it can run often. */
export async function tidyDocuments(ports: Ports, now = Date.now()): Promise<void> {
  const { documents, jobs } = ports.catalogue;
  for await (const document of documents.records.scan(["littered"])) await clearLitter(ports, document);

  const awaited = new Set<string>();
  for await (const { pending, updated_at } of documents.records.scan(["under_way"])) {
    if (pending && Date.parse(updated_at) < now - SUBMISSION_MS) awaited.add(pending.job_id);
  }
  for (const id of awaited) {
    const job = await jobs.get(id);
    if (job && !hasEnded(job.status)) continue;
    await abandonUploads(ports, id, { code: "cancelled", message: "its ingest was interrupted; ingest it again" });
  }
}

/** Removes old jobs, trees that no answer cites, and blobs that belong to nothing. */
export async function sweep(ports: Ports, signal?: AbortSignal, now = Date.now()): Promise<void> {
  const { catalogue, blobs, settings } = ports;
  const keptSince = now - settings.DEEPREAD_RETENTION_DAYS * DAY_MS;
  for await (const job of catalogue.jobs.scan()) {
    if (Date.parse(job.created_at) > keptSince) break;
    signal?.throwIfAborted();
    if (job.ended_at && Date.parse(job.ended_at) <= keptSince) await removeJob(ports, job);
  }
  for await (const document of catalogue.documents.records.scan(["has_retired"])) {
    signal?.throwIfAborted();
    await dropUncited(ports, document, now);
  }

  const builds = new Set<string>();
  for await (const { live, pending, retired } of catalogue.documents.records.scan()) {
    for (const held of [live, pending, ...retired]) if (held) builds.add(held.build);
  }
  for await (const { key, modifiedAt } of blobs.list(BUILDS_FOLDER)) {
    signal?.throwIfAborted();
    const build = key.split("/")[2] ?? "";
    const isOrphan = modifiedAt < now - GRACE_MS && (!builds.has(build) || key.endsWith(".partial"));
    // An empty catalogue more likely means a wrong setting than that every document was deleted.
    if (isOrphan && builds.size > 0) await blobs.delete(key);
  }
  for await (const { key, modifiedAt } of blobs.list(JOBS_FOLDER)) {
    const id = key.split("/")[1] ?? "";
    if (modifiedAt < now - GRACE_MS && builds.size > 0 && !(await catalogue.jobs.get(id))) await blobs.delete(key);
  }

  const leases = await Array.fromAsync(catalogue.leases.scan());
  await catalogue.leases.delete(leases.filter(({ until }) => until < now - GRACE_MS).map(({ name }) => name));
}

/** The job's own record goes last, so that a crash leaves it to be found again. */
async function removeJob({ catalogue, blobs }: Ports, { id }: JobRecord): Promise<void> {
  const { items, reuse, ledgers, jobs } = catalogue;
  await reuse.delete(await Array.fromAsync(reuse.scan([`job=${id}`]), ({ key }) => key));
  await items.delete(await Array.fromAsync(items.scan(itemsOf(id, "all")), ({ index }) => itemKey(id, index)));
  await ledgers.delete([id]);
  await blobs.deleteFolder(jobFolder(id));
  await jobs.delete([id]);
}

async function dropUncited(
  ports: Ports,
  { corpus, doc_id, retired, live }: DocumentRecord,
  now: number,
): Promise<void> {
  const unneeded: string[] = [];
  for (const { build, revision, at } of retired) {
    if (Date.parse(at) > now - GRACE_MS) continue;
    if (revision === live?.revision || (await ports.catalogue.items.count([citesTag(corpus, doc_id, revision)])) === 0)
      unneeded.push(build);
  }
  if (unneeded.length === 0) return;
  const document = await ports.catalogue.documents.records.update(
    documentKey(corpus, doc_id),
    (current) =>
      current && {
        ...current,
        retired: current.retired.filter(({ build }) => !unneeded.includes(build)),
        litter: [...current.litter, ...unneeded],
      },
  );
  if (document) await clearLitter(ports, document);
}
