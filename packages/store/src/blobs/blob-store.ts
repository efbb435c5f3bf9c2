import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { constants, gunzip, gzip, gzipSync } from "node:zlib";
import { DeepreadError, messageOf, readVersioned } from "@deepread/core";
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

/** JSON shorter than this is compressed on the main thread, which is faster than a trip to the thread pool. */
const SMALL_LENGTH = 32_768;

/** Decompression makes one trip to the thread pool for each chunk of output, so a chunk is sized to hold a usual blob. */
const CHUNK = { perPackedByte: 8, mostBytes: 2 ** 22 };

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
  const json = await getUnparsed(blobs, key);
  return json === undefined ? undefined : parseBlob(key, format, json);
}

async function getUnparsed(blobs: BlobStore, key: string): Promise<string | undefined> {
  const bytes = await blobs.get(key);
  if (!bytes) return undefined;
  const chunkSize = Math.min(constants.Z_DEFAULT_CHUNK + CHUNK.perPackedByte * bytes.length, CHUNK.mostBytes);
  try {
    return (await promisify(gunzip)(bytes, { chunkSize })).toString();
  } catch (cause) {
    throw damaged(key, cause);
  }
}

function parseBlob<T>(key: string, { name, version, schema }: JsonBlobFormat<T>, json: string): T {
  try {
    return readVersioned(name, version, schema, JSON.parse(json));
  } catch (error) {
    // A syntax error quotes the text around it, which is a document's and must not reach a log.
    throw error instanceof SyntaxError ? damaged(key, "it is not JSON") : error;
  }
}

const damaged = (key: string, cause: unknown): DeepreadError =>
  new DeepreadError("internal", `The stored blob ${key} is damaged: ${messageOf(cause)}.`);
