import { DeleteObjectCommand, GetObjectCommand, HeadBucketCommand, HeadObjectCommand } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { connectS3, isMissingObject, listObjects, type S3Settings, s3Failure } from "../s3/connection.ts";
import { parseS3Url } from "../s3/location.ts";
import type { BlobStore } from "./blob-store.ts";

export function openS3Blobs(url: string, settings: S3Settings): BlobStore {
  const { bucket, path } = parseS3Url(url);
  const root = path && `${path}/`;
  const client = connectS3(settings);
  const object = (key: string): { Bucket: string; Key: string } => ({ Bucket: bucket, Key: root + key });

  function fail(error: unknown): never {
    throw s3Failure(bucket, error);
  }
  const unlessMissing = (error: unknown): undefined => (isMissingObject(error) ? undefined : fail(error));

  const store: BlobStore = {
    async put(key, content) {
      await new Upload({ client, params: { ...object(key), Body: content } }).done().catch(fail);
    },
    async get(key) {
      const response = await client.send(new GetObjectCommand(object(key))).catch(unlessMissing);
      const bytes = await response?.Body?.transformToByteArray().catch(fail);
      return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    },
    has: async (key) => (await client.send(new HeadObjectCommand(object(key))).catch(unlessMissing)) !== undefined,
    async *list(folder) {
      for await (const { key, modifiedAt } of listObjects(client, bucket, `${root}${folder}/`)) {
        yield { key: key.slice(root.length), modifiedAt };
      }
    },
    async delete(key) {
      await client.send(new DeleteObjectCommand(object(key))).catch(unlessMissing);
    },
    async deleteFolder(folder) {
      for await (const { key } of store.list(folder)) await store.delete(key);
    },
    async check() {
      await client.send(new HeadBucketCommand({ Bucket: bucket })).catch(fail);
    },
    close: async () => client.destroy(),
  };
  return store;
}
