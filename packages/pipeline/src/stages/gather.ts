import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DeepreadError, ingestOptionsSchema } from "@deepread/core";
import { type BlobStore, getJson, putJson } from "@deepread/store";
import { z } from "zod";
import { enrolFiles } from "../documents/enrol.ts";
import { receiveFiles } from "../documents/receive.ts";
import { planKey } from "../jobs/job-blobs.ts";
import type { Ports } from "../ports.ts";
import type { Stage } from "./stage.ts";

const S3_SOURCE = {
  name: "S3 source",
  version: 1,
  schema: z.object({ url: z.string(), options: ingestOptionsSchema }),
};

export const saveS3Source = (
  blobs: BlobStore,
  jobId: string,
  source: z.infer<typeof S3_SOURCE.schema>,
): Promise<void> => putJson(blobs, planKey(jobId), S3_SOURCE, source);

/** Fetches an S3 prefix and takes it in as an upload is, archives and manifests included. */
export function gatherStage(ports: Ports): Stage {
  return {
    async run({ job, signal }) {
      const source = await getJson(ports.blobs, planKey(job.id), S3_SOURCE);
      if (!source) throw new DeepreadError("unavailable", "The job's S3 source is not in the blob store.");
      const { readS3Folder } = await import("@deepread/store/s3/s3-folder");
      const { collectSources } = await import("@deepread/extract/sources/collect");
      const scratch = await mkdtemp(join(tmpdir(), "deepread-"));
      try {
        const files: { path: string; name: string }[] = [];
        for await (const { name, saveTo } of readS3Folder(source.url, ports.settings)) {
          const path = join(scratch, String(files.length));
          await saveTo(path, signal);
          files.push({ path, name });
        }
        if (files.length === 0) throw new DeepreadError("not_found", `There is nothing under ${source.url}.`);
        const received = await receiveFiles(ports, job.corpus, collectSources(files), source.options);
        signal.throwIfAborted();
        await ports.catalogue.items.put(await enrolFiles(ports, job, received));
        return { patch: { gathered: received.length, error: null } };
      } finally {
        await rm(scratch, { recursive: true, force: true });
      }
    },
    giveUp: async (_, error) => ({ patch: { error } }),
  };
}
