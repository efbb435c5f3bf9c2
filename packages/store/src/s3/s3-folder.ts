import { createWriteStream } from "node:fs";
import { posix } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { GetObjectCommand } from "@aws-sdk/client-s3";
import { connectS3, listObjects, type S3Settings, s3Failure } from "./connection.ts";
import { isWithin, parseS3Url } from "./location.ts";

export interface S3File {
  /** Its key below the prefix. */
  name: string;
  saveTo(path: string, signal: AbortSignal): Promise<void>;
}

/** The objects below a prefix, or the one object that the URL names. */
export async function* readS3Folder(url: string, settings: S3Settings): AsyncGenerator<S3File> {
  const folder = parseS3Url(url);
  const { bucket, path } = folder;
  const client = connectS3(settings);
  try {
    for await (const { key } of listObjects(client, bucket, path)) {
      if (!isWithin({ bucket, path: key }, folder)) continue;
      yield {
        name: key === path ? posix.basename(key) : key.slice(path ? path.length + 1 : 0),
        async saveTo(target, abortSignal) {
          try {
            const { Body } = await client.send(new GetObjectCommand({ Bucket: bucket, Key: key }), { abortSignal });
            await pipeline(Body as Readable, createWriteStream(target), { signal: abortSignal });
          } catch (error) {
            throw s3Failure(bucket, error);
          }
        },
      };
    }
  } finally {
    client.destroy();
  }
}
