import type { ParsedDocument } from "@deepread/core";
import { type BlobStore, loadTree, loadTreeText, type TreeText } from "@deepread/store";
import { LRUCache } from "lru-cache";

/** For estimating memory. A character takes two bytes and is held twice in a table; a paragraph adds a few hundred. */
const BYTES_PER_CHARACTER = 4;
const BYTES_PER_PARAGRAPH = 400;

/**
 * A review reads each document once. Without this, the cache would fill with trees that nobody asks for again, and with
 * all that was derived from them. Loading one again takes a few hundredths of a second.
 */
const UNUSED_MS = 30_000;

export interface LoadTree {
  (build: string): Promise<ParsedDocument>;
  /** Does not fill the cache. */
  text(build: string): Promise<TreeText>;
}

/** A build's tree never changes, so the cache needs no invalidation. Concurrent callers share one load. */
export function cachedTrees(blobs: BlobStore, megabytes: number): LoadTree {
  const trees = new LRUCache<string, ParsedDocument>({
    maxSize: megabytes * 2 ** 20,
    sizeCalculation: bytesOf,
    fetchMethod: (build) => loadTree(blobs, build),
    ttl: UNUSED_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    ignoreFetchAbort: true,
  });
  const text: LoadTree["text"] = async (build) => trees.peek(build) ?? loadTreeText(blobs, build);
  return Object.assign((build: string) => trees.forceFetch(build), { text });
}

function bytesOf({ sections }: ParsedDocument): number {
  let bytes = sections.length * BYTES_PER_PARAGRAPH;
  for (const { paragraphs } of sections) {
    for (const { text } of paragraphs) bytes += BYTES_PER_PARAGRAPH + text.length * BYTES_PER_CHARACTER;
  }
  return bytes;
}
