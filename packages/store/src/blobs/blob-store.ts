import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { gunzip, gzip, gzipSync } from "node:zlib";
import { readVersioned } from "@deepread/core";
import type { z } from "zod";

/** Keys are ours, never users' text: segments of letters, digits, dots and dashes, joined by slashes. */
export interface BlobStore {
  /** A reader sees all of the blob or none of it. */
  put(key: string, content: Uint8Array | Readable): Promise<void>;
  get(key: string): Promise<Buffer | undefined>;
  has(key: string): Promise<boolean>;
  /** Every blob below a folder, such as `builds/1f`. */
  list(folder: string): AsyncIterable<{ key: string; modifiedAt: number }>;
  delete(key: string): Promise<void>;
  deleteFolder(folder: string): Promise<void>;
  /** Throws unless the store answers. */
  check(): Promise<void>;
  close(): Promise<void>;
}

/** A kind of blob that holds gzipped JSON. */
export interface JsonBlobFormat<T> {
  name: string;
  version: number;
  schema: z.ZodType<T>;
}

/** The fastest level already shrinks a tree fivefold. */
const GZIP_LEVEL = 1;

/** So little is compressed sooner than it is handed to another thread. */
const SMALL_LENGTH = 32_768;

export async function putJson<T extends object>(
  blobs: BlobStore,
  key: string,
  format: JsonBlobFormat<T>,
  value: T,
): Promise<void> {
  const json = JSON.stringify({ format_version: format.version, ...value });
  const compress = json.length < SMALL_LENGTH ? gzipSync : promisify(gzip);
  await blobs.put(key, await compress(json, { level: GZIP_LEVEL }));
}

export async function getJson<T>(blobs: BlobStore, key: string, format: JsonBlobFormat<T>): Promise<T | undefined> {
  const bytes = await blobs.get(key);
  if (!bytes) return undefined;
  const stored: unknown = JSON.parse((await promisify(gunzip)(bytes)).toString());
  return readVersioned(format.name, format.version, format.schema, stored);
}
