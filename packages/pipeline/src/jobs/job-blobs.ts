import { type BlobStore, getJson, putJson } from "@deepread/store";
import { z } from "zod";

export const JOBS_FOLDER = "jobs";
export const jobFolder = (jobId: string): string => `${JOBS_FOLDER}/${jobId}`;
export const planKey = (jobId: string): string => `${jobFolder(jobId)}/plan.json.gz`;

/** The reader versions what is inside. */
const CHECKPOINT = { name: "checkpoint", version: 1, schema: z.object({ state: z.unknown() }) };

export interface Checkpoint {
  load(): Promise<unknown>;
  save(state: object): Promise<void>;
  remove(): Promise<void>;
}

export function checkpointOf(blobs: BlobStore, jobId: string, index: number): Checkpoint {
  const key = `${jobFolder(jobId)}/checkpoint-${index}.json.gz`;
  return {
    load: async () => (await getJson(blobs, key, CHECKPOINT))?.state,
    save: (state) => putJson(blobs, key, CHECKPOINT, { state }),
    remove: () => blobs.delete(key),
  };
}
