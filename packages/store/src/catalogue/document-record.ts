import { createHash } from "node:crypto";
import { damageSchema, failureSchema, ingestStageSchema, type Metadata, metadataSchema } from "@deepread/core";
import { z } from "zod";
import type { TableDefinition } from "../records/table.ts";

/**
 * A revision names what was read: the bytes, the stages' versions and the settings. A build names one processing of it,
 * and owns its blobs and passages. Builds are never reused, so clearing an old one cannot harm a new upload of the same bytes.
 */
const buildSchema = z.object({ build: z.string(), revision: z.string() });

const uploadSchema = z.object({
  build: z.string(),
  sha256: z.string(),
  bytes: z.int(),
  parser_version: z.int(),
  /** A digest of the OCR settings; null once the file is known not to need OCR. */
  ocr_settings: z.string().nullable(),
});
export type Upload = z.infer<typeof uploadSchema>;

const liveBuildSchema = uploadSchema.extend({
  revision: z.string(),
  /** OCR failed on some pages, so the same file is worth reading again. */
  partial: z.boolean(),
  title: z.string(),
  format: z.string(),
  pages: z.int(),
  sections: z.int(),
  paragraphs: z.int(),
  tokens: z.int(),
  damage: damageSchema,
});
export type LiveBuild = z.infer<typeof liveBuildSchema>;

const documentRecordSchema = z.object({
  corpus: z.string(),
  doc_id: z.string(),
  name: z.string(),
  metadata: metadataSchema,
  /** What search and reading see. */
  live: liveBuildSchema.nullable(),
  /** On its way to being live; it stays after a failure, for a retry. */
  pending: uploadSchema
    .extend({
      job_id: z.string(),
      metadata: metadataSchema,
      stage: ingestStageSchema,
      error: failureSchema.nullable(),
    })
    .nullable(),
  /** Replaced builds whose trees stay, because answers may cite them. */
  retired: z.array(buildSchema.extend({ at: z.iso.datetime() })),
  /** Builds whose passages, and unless retired their blobs, have yet to be removed. */
  litter: z.array(z.string()),
  updated_at: z.iso.datetime(),
});
/** With neither a live nor a pending build it is a tombstone. */
export type DocumentRecord = z.infer<typeof documentRecordSchema>;
export type PendingBuild = NonNullable<DocumentRecord["pending"]>;
export type ReadyDocument = DocumentRecord & { live: LiveBuild };

export const isReady = (document: DocumentRecord | undefined): document is ReadyDocument => Boolean(document?.live);
export const isDeleted = ({ live, pending }: DocumentRecord): boolean => !live && !pending;

export const documentKey = (corpus: string, docId: string): string => `${corpus}/${docId}`;

/** Users' text has no bound on its length, and ids and tags have. */
export const digestOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);

const folded = (text: string): string => text.normalize("NFC").toLowerCase();

/** Keys and values match whatever their case, and however their accents are spelt. */
export const metadataTags = (metadata: Metadata): string[] =>
  Object.entries(metadata).map(([key, value]) => `meta=${digestOf(folded(key), folded(value))}`);

function tagsOf(document: DocumentRecord): string[] {
  const { corpus, live, pending, retired, litter, metadata } = document;
  const upkeep = [
    ...[live, pending, ...retired].flatMap((held) => (held ? [`build=${held.build}`] : [])),
    ...(pending ? [`job=${pending.job_id}`] : []),
    ...(pending && !pending.error ? ["under_way"] : []),
    ...(litter.length ? ["littered"] : []),
    ...(retired.length ? ["has_retired"] : []),
  ];
  if (isDeleted(document)) return upkeep;
  return [`corpus=${corpus}`, live ? "ready" : "not_ready", ...metadataTags(metadata), ...upkeep];
}

export const DOCUMENTS: TableDefinition<DocumentRecord> = {
  name: "documents",
  version: 1,
  schema: documentRecordSchema,
  id: ({ corpus, doc_id }) => documentKey(corpus, doc_id),
  // Padded, so that d9 comes before d10.
  sort: ({ corpus, doc_id }) => documentKey(corpus, doc_id.slice(1).padStart(12, "0")),
  tags: tagsOf,
};
