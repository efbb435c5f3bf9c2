import { DeepreadError, DOCUMENT_FORMAT_VERSION, type ParsedDocument, parsedDocumentSchema } from "@deepread/core";
import { z } from "zod";
import { type BlobStore, getJson, type JsonBlobFormat, putJson } from "./blob-store.ts";

export const BUILDS_FOLDER = "builds";

/** The first two characters fan the builds out, so that no folder holds a million entries. */
export const buildFolder = (build: string): string => `${BUILDS_FOLDER}/${build.slice(0, 2)}/${build}`;
export const sourceKey = (build: string): string => `${buildFolder(build)}/source`;
export const treeKey = (build: string): string => `${buildFolder(build)}/tree.json.gz`;
const passwordKey = (build: string): string => `${buildFolder(build)}/password.json.gz`;

const TREE: JsonBlobFormat<ParsedDocument> = {
  name: "section tree",
  version: DOCUMENT_FORMAT_VERSION,
  schema: parsedDocumentSchema,
};

/** Only the text of a tree. Validating its boxes and cells would take most of the time of loading it. */
const treeTextSchema = z.object({
  sections: z.array(
    z.object({
      title: z.string(),
      untitled: z.literal(true).optional(),
      paragraphs: z.array(z.object({ text: z.string() })),
    }),
  ),
  furniture: z.array(z.object({ text: z.string() })),
});
export type TreeText = z.infer<typeof treeTextSchema>;

const PASSWORD = { name: "password", version: 1, schema: z.object({ password: z.string() }) };

export const saveTree = (blobs: BlobStore, build: string, tree: ParsedDocument): Promise<void> =>
  putJson(blobs, treeKey(build), TREE, tree);

export async function loadTree(blobs: BlobStore, build: string): Promise<ParsedDocument> {
  return (await getJson(blobs, treeKey(build), TREE)) ?? missing(TREE.name);
}

export async function loadTreeText(blobs: BlobStore, build: string): Promise<TreeText> {
  return (await getJson(blobs, treeKey(build), { ...TREE, schema: treeTextSchema })) ?? missing(TREE.name);
}

export const savePassword = (blobs: BlobStore, build: string, password: string): Promise<void> =>
  putJson(blobs, passwordKey(build), PASSWORD, { password });

const attachmentPasswordKey = (build: string): string => `${buildFolder(build)}/attachment-password.json.gz`;

/** A password that came with a file which was already stored. It is kept apart, since the file may need another. */
export const saveAttachmentPassword = (blobs: BlobStore, build: string, password: string): Promise<void> =>
  putJson(blobs, attachmentPasswordKey(build), PASSWORD, { password });

export const loadAttachmentPassword = async (blobs: BlobStore, build: string): Promise<string | undefined> =>
  (await getJson(blobs, attachmentPasswordKey(build), PASSWORD))?.password;

/** Gives a build the tree of another with the same bytes, and the password that opened them. False if there is none. */
export async function copyTree(blobs: BlobStore, from: string, to: string): Promise<boolean> {
  const [tree, password] = await Promise.all([blobs.get(treeKey(from)), blobs.get(passwordKey(from))]);
  if (!tree) return false;
  if (password) await blobs.put(passwordKey(to), password);
  await blobs.put(treeKey(to), tree);
  return true;
}

/** The file as it was uploaded, and the password that came with it. */
export async function loadSource(blobs: BlobStore, build: string): Promise<{ bytes: Buffer; password?: string }> {
  const [bytes, secret] = await Promise.all([
    blobs.get(sourceKey(build)),
    getJson(blobs, passwordKey(build), PASSWORD),
  ]);
  return { bytes: bytes ?? missing("file"), password: secret?.password };
}

function missing(what: string): never {
  throw new DeepreadError(
    "not_found",
    `The document's ${what} is not in the blob store. Either it was deleted, or the processes do not share DEEPREAD_HOME or BLOB_URL.`,
  );
}
