import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { QueueName } from "@deepread/core";
import { Queue } from "bullmq";
import { until } from "../support/servers/processes.ts";
import type { Cluster } from "./cluster.ts";

export interface Fault {
  /** Whether the work that it strikes must include a scan. */
  needsScan?: true;
  /** Called before the work is submitted. `submitted` resolves once it has been. */
  strike(cluster: Cluster, submitted: Promise<unknown>, outageSeconds: number): Promise<void>;
}

/** Longer than the queues' lock. */
const FREEZE_MS = 14_000;

async function untilBusy({ redis }: Cluster, queue: QueueName): Promise<void> {
  for (const deadline = Date.now() + 180_000; !(await redis.llen(`deepread:${queue}:active`)); await sleep(2)) {
    assert(Date.now() < deadline, `The ${queue} queue never had work`);
  }
}

const kill = (queue: QueueName): Fault => ({
  ...(queue === "ocr" && { needsScan: true }),
  async strike(cluster) {
    await untilBusy(cluster, queue);
    await cluster.processes[queue].kill();
    await cluster.launch(queue);
  },
});

const misbehave = (server: "model" | "embedder"): Fault => ({
  async strike({ misbehaviour }) {
    const failures = [{ status: 429, headers: { "retry-after": "1" } }, { status: 500 }, { status: 503 }];
    if (server === "model") misbehaviour.model.push({ fault: "hang" }, { fault: "reset" }, ...failures);
    else misbehaviour.embedder.push("hang", ...failures);
    await until(`the ${server}'s faults to be met`, () => misbehaviour[server].length === 0, 180);
  },
});

export const FAULTS: Record<string, Fault> = {
  "kill -9 the ocr worker": kill("ocr"),
  "kill -9 the structure worker": kill("structure"),
  "kill -9 the index worker": kill("index"),
  "kill -9 the agent worker": kill("agent"),
  "kill -9 the API": {
    async strike(cluster) {
      await untilBusy(cluster, "structure");
      await cluster.processes.api.kill();
      await cluster.launch("api");
    },
  },
  "restart Redis": {
    async strike({ redisServer }, submitted) {
      await submitted;
      await redisServer.stop();
      await sleep(1000);
      await redisServer.start();
    },
  },
  "empty Redis": {
    async strike({ redis }, submitted) {
      await submitted;
      await redis.flushall();
    },
  },
  "stop Elasticsearch": {
    async strike({ elasticsearch, client }, submitted, outageSeconds) {
      await submitted;
      await elasticsearch.stop();
      await assert.rejects(client.jobs(), { code: "unavailable" });
      await sleep(outageSeconds * 1000);
      await elasticsearch.start();
    },
  },
  "refuse writes to the blob store": {
    async strike(cluster) {
      const { gate } = cluster;
      await untilBusy(cluster, "structure");
      Object.assign(gate, { refusesWrites: true, refused: 0 });
      await until("refused writes", () => gate.refused >= 10, 180);
      gate.refusesWrites = false;
    },
  },
  "the model hangs, throttles and fails": misbehave("model"),
  "the embedder hangs, throttles and fails": misbehave("embedder"),
  "deliver every ticket twice": {
    async strike({ redis }, submitted) {
      await submitted;
      for (const name of ["structure", "index", "agent"]) {
        const queue = new Queue(name, { connection: redis, prefix: "deepread" }).on("error", () => {});
        const jobs = await queue.getJobs(["prioritized", "active", "delayed", "completed"], 0, 20);
        await queue.addBulk(jobs.filter(Boolean).map((job) => ({ name: job.name, data: job.data })));
      }
    },
  },
  "freeze a structure worker past its lock": {
    async strike(cluster) {
      await untilBusy(cluster, "structure");
      const { child } = cluster.processes.structure;
      child.kill("SIGSTOP");
      await cluster.launch("structure");
      // It wakes in the middle of later faults, with a stage that another worker has finished, and is then let go.
      setTimeout(() => child.kill("SIGCONT") && child.kill("SIGTERM"), FREEZE_MS).unref();
    },
  },
};
