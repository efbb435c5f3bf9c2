import { damageNotes, type Failure, type IngestRow } from "@deepread/core";
import { type DocumentRecord, documentKey, type ItemRecord, type JobRecord } from "@deepread/store";
import pLimit from "p-limit";
import { newItem } from "../jobs/items.ts";
import type { Ports } from "../ports.ts";
import { clearLitter } from "./litter.ts";
import { forgetFiles, isUnchanged, mergeMetadata, type Received, type ReceivedFile, sameMetadata } from "./receive.ts";
import { readsAlike } from "./revision.ts";

type JobKey = Pick<JobRecord, "id" | "corpus">;

/** Enough for the catalogue to send them in bulk. */
const DOCUMENTS_AT_ONCE = 200;

const VANISHED: Failure = { code: "conflict", message: "its document changed during this call; ingest it again" };

/** Makes each received file the one that its document waits for, and returns the job's items. */
export async function enrolFiles(
  ports: Ports,
  job: JobKey,
  received: Received[],
  firstIndex = 0,
): Promise<ItemRecord[]> {
  const names = received.flatMap((entry) => ("upload" in entry ? entry.name : []));
  const ids = await ports.catalogue.documents.assignIds(job.corpus, names);
  const idOf = new Map(names.map((name, at) => [name, ids[at]]));

  return pLimit(DOCUMENTS_AT_ONCE).map(received, async (entry, index) => {
    const ended = (file: Partial<ItemRecord["file"]>, error: Failure | null = null): ItemRecord => ({
      ...newItem(job, firstIndex + index, []),
      error,
      file: { name: entry.name, doc_id: null, build: null, pages: null, notes: [], status: "failed", ...file },
    });
    if ("error" in entry) return ended({}, entry.error);
    if ("skipped" in entry) return ended({ status: "skipped", notes: [entry.skipped] });

    const doc_id = idOf.get(entry.name) ?? "";
    const { live, pending } = await enrol(ports, job, doc_id, entry);
    if (pending?.sha256 === entry.upload.sha256 && !pending.error) {
      const status: IngestRow["status"] = !live
        ? "added"
        : readsAlike(live, pending) && !live.partial
          ? "updated"
          : "replaced";
      return { ...ended({ doc_id, build: pending.build, status }), tasks: [{ stage: "parse" }] };
    }
    if (live?.sha256 !== entry.upload.sha256) return ended({ doc_id }, VANISHED);
    return ended({ doc_id, status: "unchanged", pages: live.pages, notes: damageNotes(live.damage) });
  });
}

async function enrol(
  ports: Ports,
  job: JobKey,
  doc_id: string,
  file: ReceivedFile,
): Promise<Pick<DocumentRecord, "live" | "pending">> {
  const { name, upload, isStored } = file;
  const document = await ports.catalogue.documents.records.update(documentKey(job.corpus, doc_id), (stored) => {
    const updated_at = new Date().toISOString();
    const current = stored ?? {
      corpus: job.corpus,
      doc_id,
      name,
      metadata: {},
      live: null,
      pending: null,
      retired: [],
      litter: [],
      updated_at,
    };
    const { live, pending } = current;
    const litter = pending ? [...current.litter, pending.build] : current.litter;
    if (isUnchanged(current, upload, file.metadata)) return pending ? { ...current, pending: null, litter } : undefined;

    const metadata = mergeMetadata(current, file.metadata);
    // Two jobs with the same file share its build, so that neither takes it from under the other.
    const isSameFile = pending && readsAlike(pending, upload) && sameMetadata(pending.metadata, metadata);
    if (isSameFile && (pending.job_id === job.id || !(pending.error || file.hasPassword))) {
      return { ...current, pending: { ...pending, job_id: job.id, error: null }, updated_at };
    }
    if (!isStored) return undefined;
    return {
      ...current,
      metadata: live ? current.metadata : metadata,
      pending: { ...upload, job_id: job.id, metadata, stage: "queued", error: null },
      litter,
      updated_at,
    };
  });
  if (document?.pending?.build !== upload.build) await forgetFiles(ports, [file]);
  if (document) await clearLitter(ports, document);
  return document ?? { live: null, pending: null };
}
