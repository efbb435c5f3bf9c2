import type { JobRecord } from "@deepread/store";
import pLimit from "p-limit";
import { isLeaseAlive } from "../inline/leases.ts";
import { advanceJob } from "../jobs/advance.ts";
import { adoptJob } from "../jobs/control.ts";
import type { Ports } from "../ports.ts";

/** Enough for their requests to be sent in bulk. */
const JOBS_AT_ONCE = 100;

const isStranded = async ({ catalogue }: Ports, { owner }: JobRecord): Promise<boolean> =>
  owner !== null && !(await isLeaseAlive(catalogue, owner));

/** The unfinished jobs of a corpus whose process has died. */
export async function strandedJobs(ports: Ports, corpus: string): Promise<JobRecord[]> {
  const stranded: JobRecord[] = [];
  for await (const job of ports.catalogue.jobs.scan(["active", `corpus=${corpus}`]))
    if (await isStranded(ports, job)) stranded.push(job);
  return stranded;
}

/** Sends again whatever the catalogue says is due, and takes over the jobs of dead processes that `mayAdopt` accepts. */
export async function reconcile(ports: Ports, mayAdopt: (job: JobRecord) => boolean): Promise<void> {
  const { catalogue, runner } = ports;
  let cursor: string | undefined;
  do {
    const page = await catalogue.jobs.list({ tags: ["active"], cursor });
    await pLimit(JOBS_AT_ONCE).map(page.records, async (job) => {
      if (job.owner === runner.owner) await advanceJob(ports, job.id);
      else if (mayAdopt(job) && (await isStranded(ports, job))) await adoptJob(ports, job.id);
    });
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
}
