// node test/benchmarks/scale.ts FOLDER_OF_PDFS [PART...], where the parts are throughput, questions, workers, growth and recovery
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@elastic/elasticsearch";
import { startChatServer } from "../support/chat-server.ts";
import type { Process } from "../support/deployment.ts";
import { until } from "../support/servers/processes.ts";
import {
  benchmarkServers,
  Installation,
  megabytes,
  overheadOf,
  percentile,
  report,
  searchThenCite,
  seconds,
} from "./cluster-support.ts";
import { childrenOf, Meter } from "./night/meter.ts";

const [, , given, ...chosen] = process.argv;
assert(given, "Give a folder of PDFs.");
const folder = resolve(given);
const files = readdirSync(folder)
  .filter((name) => name.endsWith(".pdf"))
  .sort()
  .map((name) => join(folder, name));
const everyNth = (step: number) => files.filter((_, at) => at % step === 0);
const LATENCY_MS = 20;

await using _servers = await benchmarkServers();
const serverProcesses = childrenOf(process.pid);

async function ingest(here: Installation, corpus: string, paths: string[]): Promise<{ taken: number; pages: number }> {
  let pages = 0;
  const taken = await seconds(async () => {
    const { json } = await here.run(["ingest", ...paths, "--corpus", corpus, "--json"]);
    assert.deepEqual([json.status, json.progress?.failed], ["completed", 0], JSON.stringify(json.error));
    for (const document of json.result.documents) pages += document.pages;
  });
  return { taken, pages };
}

const bytesBelow = (path: string): number =>
  readdirSync(path, { recursive: true, withFileTypes: true }).reduce(
    (sum, entry) => sum + (entry.isFile() ? statSync(join(entry.parentPath, entry.name)).size : 0),
    0,
  );

/** A comment at its end makes each copy another file, which has to be parsed. */
function writeCopies(originals: string[], copies: number, to: string): void {
  mkdirSync(to);
  for (let copy = 0; copy < copies; copy++)
    for (const [at, file] of originals.entries())
      writeFileSync(join(to, `${copy}-${at}.pdf`), Buffer.concat([readFileSync(file), Buffer.from(`\n% ${copy}\n`)]));
}

/** `new` includes the time in which Node and Java compile their code. `warm` is what each further such folder adds. */
async function throughput() {
  await using here = new Installation();
  const parse = (copies: number) => {
    writeCopies(files, copies, here.path(`x${copies}`));
    return seconds(async () => {
      const { status, stderr } = await here.run(["parse", `x${copies}`, "--out", `parsed${copies}`]);
      assert.equal(status, 0, stderr);
    });
  };
  const [once, twice] = [await parse(1), await parse(2)];

  const queues = ["ocr", "structure", "index"];
  const running = await Promise.all(queues.map((queue) => here.worker([queue])));
  using meter = new Meter();
  for (const [at, { child }] of running.entries()) meter.watch(`the ${queues[at]} worker`, child.pid!);
  for (const pid of serverProcesses) meter.watch("the servers", pid);
  let pages = 0;
  for (const [corpus, parsing] of Object.entries({ new: once, warm: twice - once })) {
    meter.take();
    const ingested = await ingest(here, corpus, files);
    pages += ingested.pages;
    const rates = [parsing, ingested.taken].map((time) => (ingested.pages / time).toFixed(0));
    report(
      `${ingested.pages} pages, ${corpus}: parse, queued ingest`,
      `${rates.join(", ")} pages a second; ratio ${(parsing / ingested.taken).toFixed(2)}`,
    );
    for (const [name, use] of meter.take())
      report(`  CPU of ${name}`, `${((1000 * use.seconds) / ingested.pages).toFixed(1)} ms a page`);
  }

  const index = new Client({ node: here.env.ELASTICSEARCH_URL! });
  const name = `${here.env.DEEPREAD_PREFIX}-passages`;
  await index.indices.flush({ index: name });
  const { store, docs } = (await index.indices.stats({ index: name }))._all.primaries!;
  await index.close();
  const sources = 2 * files.reduce((sum, file) => sum + statSync(file).size, 0);
  const sizes = [sources, bytesBelow(here.path("home/blobs")) - sources, store!.size_in_bytes].map((bytes) =>
    (bytes / 1024 / pages).toFixed(1),
  );
  report("KB a page: files, trees, index; passages a page", `${sizes.join(", ")}; ${(docs!.count / pages).toFixed(1)}`);
}

async function questions() {
  await using chat = await startChatServer(searchThenCite, { latencyMs: LATENCY_MS, log: false });
  await using here = new Installation(chat.env);
  const [{ client }] = await Promise.all([
    here.serve(),
    ...["ocr", "structure", "index", "agent"].map((queue) => here.worker([queue])),
  ]);
  await ingest(here, "c", everyNth(9));
  const ask = () => overheadOf(client, "c", "d1", "What were the total revenues?", LATENCY_MS);
  const idle = [];
  for (let turn = 0; turn < 300; turn++) idle.push(await ask());
  let isIngesting = true;
  const running = ingest(here, "other", everyNth(2)).finally(() => {
    isIngesting = false;
  });
  const busy = [];
  while (isIngesting) busy.push(await ask());
  await running;
  const [calm, loaded] = [percentile(idle.slice(150), 0.95), percentile(busy, 0.95)];
  report(
    "A question's overhead, p95: idle, during an ingest",
    `${calm.toFixed(0)} ms, ${loaded.toFixed(0)} ms; ratio ${(loaded / calm).toFixed(1)}`,
  );
}

const busySeconds = (): number =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0) / 1000;

/** No index worker runs, so that the cores are the structure workers' own. */
async function workers() {
  const some = everyNth(2);
  const times = [];
  for (const count of [1, 2]) {
    await using here = new Installation({ DEEPREAD_STRUCTURE_CONCURRENCY: "1" });
    await here.run(["ingest", ...some, "--no-wait"]);
    const started = await Promise.all(Array.from({ length: count }, () => here.worker(["structure"])));
    const parsed = () => started.flatMap(({ stderr }) => stderr.match(/stage done/g) ?? []).length;
    const before = busySeconds();
    const taken = await seconds(() => until("the parses", () => parsed() >= some.length, 3600));
    report(
      `  ${count} at work: time, cores kept busy`,
      `${taken.toFixed(0)} s, ${((busySeconds() - before) / taken).toFixed(2)}`,
    );
    times.push(taken);
  }
  report("Two structure workers beside one", `ratio ${(times[0]! / times[1]!).toFixed(2)}`);
}

async function growth() {
  await using here = new Installation();
  const running = await Promise.all(["structure", "index", "ocr"].map((queue) => here.worker([queue])));
  const base = everyNth(9);
  await ingest(here, "warm", base);
  const results = [];
  for (const copies of [1, 10]) {
    writeCopies(base, copies, here.path(`x${copies}`));
    const samples: number[][] = [];
    const sampler = setInterval(() => samples.push(running.map(({ child }) => megabytes(child.pid!))), 1000);
    results.push((await ingest(here, `x${copies}`, [`x${copies}`])).taken);
    clearInterval(sampler);
    const peaks = (part: number[][]) =>
      [0, 1].map((worker) => Math.max(...part.map((sample) => sample[worker]!))).join(" and ");
    const half = Math.ceil(samples.length / 2);
    report(
      `  ${base.length * copies} files: structure and index MB, by halves`,
      `${peaks(samples.slice(0, half))}, then ${peaks(samples.slice(-half))}`,
    );
  }
  report(
    "The corpus, ten times the corpus",
    `${results.map((time) => `${time.toFixed(0)} s`).join(", ")}; ratio ${(results[1]! / results[0]!).toFixed(1)}`,
  );
}

async function recovery() {
  await using chat = await startChatServer((request) =>
    request.index === 0 ? { fault: "hang" } : searchThenCite(request),
  );
  await using here = new Installation(chat.env);
  await here.worker(["structure", "index", "ocr"]);
  await ingest(here, "default", files.slice(0, 1));
  const doomed: Process = await here.worker(["agent"]);
  await here.run(["ask", "What were the total revenues?", "--no-wait"]);
  await until("the request", () => chat.count === 1);
  await sleep(500);
  const taken = await seconds(async () => {
    await doomed.kill();
    await here.worker(["agent"]);
    await until("the request again", () => chat.count > 1);
  });
  report("Work resumed after kill -9", `${taken.toFixed(1)} s`);
}

for (const [name, measure] of Object.entries({ throughput, questions, workers, growth, recovery })) {
  if (chosen.length === 0 || chosen.includes(name)) await measure();
}
