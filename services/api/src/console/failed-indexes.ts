import type { Ports } from "@deepread/pipeline/ports";
import { endedItems } from "@deepread/pipeline/results/ended-cells";
import type { JobRecord } from "@deepread/store";

/** The places in the order of work of a job's failed files or cells. */
export const failedIndexes = (ports: Ports, job: JobRecord): Promise<number[]> =>
  Array.fromAsync(endedItems(ports, job, "failed"), ({ index }) => index);
