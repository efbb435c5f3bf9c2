import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { DOCUMENT_FORMAT_VERSION, readVersioned } from "@deepread/core";
import { type BlobStore, loadTree, treeKey } from "@deepread/store";
import { z } from "zod";

/** A tree without its boxes and cells, which are most of what there is to check in one. */
const treeTextSchema = z.object({
  format_version: z.literal(DOCUMENT_FORMAT_VERSION),
  sections: z.array(
    z.object({
      title: z.string(),
      untitled: z.literal(true).optional(),
      paragraphs: z.array(z.object({ text: z.string() })),
    }),
  ),
});
export type TreeText = Pick<z.infer<typeof treeTextSchema>, "sections">;

/** Says of a tree, as JSON, whether it is worth parsing. */
export type JsonFilter = (json: string) => boolean;

/** Each chunk is a trip to the thread pool and back, and a filing has a few megabytes. */
const CHUNK_BYTES = 2 ** 19;

/** The text of a stored tree, or undefined when the filter turns it down. */
export async function storedText(blobs: BlobStore, build: string, filter: JsonFilter): Promise<TreeText | undefined> {
  const bytes = await blobs.get(treeKey(build));
  // That has the error for a missing tree.
  if (!bytes) return loadTree(blobs, build);
  const json = (await promisify(gunzip)(bytes, { chunkSize: CHUNK_BYTES })).toString();
  if (!filter(json)) return undefined;
  return readVersioned("section tree", DOCUMENT_FORMAT_VERSION, treeTextSchema, JSON.parse(json));
}
