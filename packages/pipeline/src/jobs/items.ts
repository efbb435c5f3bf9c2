import { type Catalogue, type ItemRecord, itemKey, type JobRecord, type Task } from "@deepread/store";
import { type Ticket, ticketsFor } from "./ticket.ts";

/** The item that lists an S3 prefix. It precedes the files and is not counted among them. */
export const GATHERING_ITEM = -1;

export function newItem({ id, corpus }: Pick<JobRecord, "id" | "corpus">, index: number, tasks: Task[]): ItemRecord {
  return {
    job_id: id,
    corpus,
    index,
    position: index,
    epoch: 0,
    tasks,
    afterwards: null,
    error: null,
    file: null,
    gathered: null,
    answer: null,
    seconds: 0,
    reused: false,
  };
}

/** An item as it stands now. Cells are stored only once they end, and a retry rewrites nothing. */
export function currentItem(job: JobRecord, index: number, stored: ItemRecord | undefined): ItemRecord {
  const isDueAgain = stored?.error && stored.tasks.length === 0 && stored.epoch < job.epoch;
  if (stored && !isDueAgain) return stored;
  const stage = job.spec.kind !== "ingest" ? "answer" : index === GATHERING_ITEM ? "gather" : "reopen";
  return stored ? { ...stored, tasks: [{ stage }] } : newItem(job, index, [{ stage }]);
}

export async function readItems({ items }: Catalogue, job: JobRecord, indexes: number[]): Promise<ItemRecord[]> {
  const stored = await items.getMany(indexes.map((index) => itemKey(job.id, index)));
  return indexes.map((index, at) => currentItem(job, index, stored[at]));
}

export const ticketsOfItems = (job: JobRecord, items: ItemRecord[]): Ticket[] =>
  items.flatMap(({ index, tasks }) => ticketsFor(job, index, tasks));
