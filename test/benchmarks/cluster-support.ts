import { execFileSync } from "node:child_process";
import type { DeepreadClient } from "@deepread/client";
import { call, citeFirst, inRounds } from "../support/chat-server.ts";
import { Deployment, type Env, onServers } from "../support/deployment.ts";
import { removeAll } from "../support/servers/clean.ts";
import { startElasticsearch, startRedis } from "../support/servers/launch.ts";

/** Uses REDIS_URL and ELASTICSEARCH_URL, and starts whichever is not set. */
export async function benchmarkServers(): Promise<AsyncDisposable> {
  const servers = new AsyncDisposableStack();
  process.env.REDIS_URL ||= servers.use(await startRedis()).url;
  process.env.ELASTICSEARCH_URL ||= servers.use(await startElasticsearch(undefined, "-Xms2g -Xmx2g")).url;
  return servers;
}

/** Processes under a prefix that is removed afterwards. */
export class Installation extends Deployment {
  constructor(env: Env = {}) {
    super({ ...onServers(), ...env });
  }

  override async [Symbol.asyncDispose](): Promise<void> {
    await super[Symbol.asyncDispose]();
    await removeAll(this.env.DEEPREAD_PREFIX!);
  }
}

export const ROUNDS = 2;

/** A model that searches once and cites the first hit. */
export const searchThenCite = inRounds(
  ({ question }) => call("retrieve", { query: question.split("\n").at(-1) }),
  ({ latest }) => `It says so ${citeFirst(latest)}.`,
);

/** A model that reads a section and cites it. It spares Elasticsearch, so that the job's own machinery is what is measured. */
export const readThenCite = inRounds(
  ({ system }) => call("read_section", { doc_id: /^# (d\d+) /m.exec(system)?.[1], sec_id: 1 }),
  ({ latest }) => `It says so ${citeFirst(latest)}.`,
);

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

export const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;

/** Resident memory of a process and its children. */
export function megabytes(pid: number): number {
  const rows = String(execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="]))
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  return Math.round(
    rows.reduce((sum, [own, parent, rss]) => sum + (own === pid || parent === pid ? rss! : 0), 0) / 1024,
  );
}

/** Milliseconds from submitting a question to holding its answer, less the model's time. */
export async function overheadOf(
  client: DeepreadClient,
  corpus: string,
  doc: string,
  question: string,
  latencyMs: number,
): Promise<number> {
  const taken = await seconds(async () => {
    const { result, error } = await client.wait(await client.ask(corpus, { question, docs: [doc] }));
    if (result?.usage.rounds !== ROUNDS)
      throw new Error(`The question did not take its usual course: ${JSON.stringify(result ?? error)}`);
  });
  return taken * 1000 - ROUNDS * latencyMs;
}

export const report = (measure: string, figure: string): void => console.log(`${measure.padEnd(58)} ${figure}`);
