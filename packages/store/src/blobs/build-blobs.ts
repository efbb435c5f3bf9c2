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

const PASSWORD = { name: "password", version: 1, schema: z.object({ password: z.string() }) };

export const saveTree = (blobs: BlobStore, build: string, tree: ParsedDocument): Promise<void> =>
  putJson(blobs, treeKey(build), TREE, tree);

export async function loadTree(blobs: BlobStore, build: string): Promise<ParsedDocument> {
  return (await getJson(blobs, treeKey(build), TREE)) ?? missing("section tree");
}

export const savePassword = (blobs: BlobStore, build: string, password: string): Promise<void> =>
  putJson(blobs, passwordKey(build), PASSWORD, { password });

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
