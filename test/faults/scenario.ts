import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { DeepreadError, type Job } from "@deepread/core";
import { lease, pdfOf } from "../support/documents.ts";
import { S3_BUCKET, S3_CREDENTIALS, s3Client } from "../support/servers/launch.ts";
import { until } from "../support/servers/processes.ts";
import { type Cluster, PASSWORD, startCluster } from "./cluster.ts";
import { FAULTS } from "./faults.ts";

export interface Scenario {
  /** Decides the order of the faults. */
  seed: number;
  /** How often each fault strikes. */
  rounds: number;
  /** The size of the work that each fault strikes. */
  documents: number;
  questions: number;
  /** How long Elasticsearch stays stopped. */
  outageSeconds: number;
  onFault?(name: string): void;
}

type Files = Map<string, string | Uint8Array>;

/** As a careful caller does: the same request, under the same key, until the server takes it. */
async function persistently<T>(request: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + 300_000; ; await sleep(300)) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof DeepreadError) || error.blame !== "passing" || Date.now() > deadline) throw error;
    }
  }
}

/** An ingest in which one document is replaced and one deleted midway, and a batch over the others. */
async function submitWave(
  { client }: Cluster,
  wave: number,
  scenario: Scenario,
  withScan: boolean,
  kept: Files,
): Promise<Job[]> {
  const rents = Array.from({ length: scenario.documents }, (_, at) => wave * 1000 + at + 1);
  const files: Files = new Map(rents.map((rent) => [`${rent}.md`, lease(rent)]));
  const docs = [...files.keys()];
  if (withScan)
    files.set(
      `scan-${wave}.pdf`,
      await pdfOf(["The walrus sleeps under the bridge.", "The seal swims in the harbour."], [1, 2]),
    );
  const [replaced, deleted] = [`replaced-${wave}.md`, `deleted-${wave}.md`];
  const doomed = [replaced, deleted].map((name) => ({ name, content: lease(wave, "vanished") }));
  const upload = (key: string, some: { name: string; content: string | Uint8Array }[]) =>
    persistently(() => client.upload("disturbed", some, { idempotencyKey: `${key}-${wave}` }));

  const ingest = await upload("ingest", [...doomed, ...Array.from(files, ([name, content]) => ({ name, content }))]);
  const questions = Array.from({ length: scenario.questions }, (_, at) => ({
    id: `q${at}`,
    question: `What is the rent in month ${at}?`,
    type: "number" as const,
  }));
  const batch = await persistently(() =>
    client.batch("disturbed", { questions, docs, each_document: true }, { idempotencyKey: `batch-${wave}` }),
  );
  files.set(replaced, lease(wave, "successor"));
  const replacement = await upload("replace", [{ name: replaced, content: files.get(replaced)! }]);
  // An earlier try may have gone through without its reply.
  await persistently(() => client.deleteDocument("disturbed", deleted)).catch((error) =>
    assert.equal(error.code, "not_found"),
  );
  for (const [name, content] of files) kept.set(name, content);
  return [ingest, batch, replacement];
}

/** Every passage and vector that Elasticsearch holds for a corpus, with names in place of ids. */
async function contentsOfIndex({ client, index }: Cluster, corpus: string): Promise<string[]> {
  const { documents } = await client.documents(corpus, { limit: 1000 });
  const names = new Map(documents.map(({ doc_id, name, revision }) => [doc_id, `${name} ${revision}`]));
  const pattern = "deepread-passages,deepread-vectors.*";
  await index.indices.refresh({ index: pattern });
  const { hits } = await index.search<Record<string, string>>({
    index: pattern,
    size: 10_000,
    query: { term: { corpus } },
  });
  return hits.hits
    .map(({ _index, _source }) => {
      const { corpus: _corpus, build: _build, doc_order: _order, doc_id, ...rest } = _source!;
      return JSON.stringify([_index, names.get(doc_id!), rest]);
    })
    .sort();
}

/** The same files without faults, by way of an S3 prefix. */
async function ingestUndisturbed({ client, s3 }: Cluster, files: Files): Promise<void> {
  const bucket = s3Client(s3.url);
  for (const [name, Body] of [...files, ["../inbox-2/stray.md", "Not below the prefix."] as const]) {
    await bucket.send(new PutObjectCommand({ Bucket: S3_BUCKET, Key: `inbox/${name}`.replace("inbox/../", ""), Body }));
  }
  bucket.destroy();
  const { status, progress } = await client.wait(await client.ingestS3("undisturbed", `s3://${S3_BUCKET}/inbox`));
  assert.deepEqual([status, progress.done, progress.failed], ["completed", files.size, 0]);
}

/** Throws unless every promise holds after the faults. */
export async function runScenario(
  scenario: Scenario,
): Promise<{ jobs: number; cells: number; passages: number; requests: number }> {
  await using cluster = await startCluster();
  const { client, here } = cluster;
  const lot = (name: string, round: number) =>
    createHash("sha256").update(`${scenario.seed} ${round} ${name}`).digest("hex");
  const order = Array.from({ length: scenario.rounds }, (_, round) =>
    Object.keys(FAULTS).sort((a, b) => lot(a, round).localeCompare(lot(b, round))),
  ).flat();
  const kept: Files = new Map();
  const jobs: Job[] = [];
  for (const [wave, name] of order.entries()) {
    scenario.onFault?.(name);
    const { needsScan = false, strike } = FAULTS[name]!;
    const submitted = submitWave(cluster, wave, scenario, needsScan, kept);
    await Promise.all([strike(cluster, submitted, scenario.outageSeconds), submitted]);
    jobs.push(...(await submitted));
  }

  let cells = 0;
  for (const job of jobs) {
    const { status, progress, error } = await client.wait(job, { signal: AbortSignal.timeout(300_000) });
    const rows = job.kind === "batch" ? await Array.fromAsync(client.rows(job.id)) : [];
    const failure = error ?? rows.find((row) => row.error)?.error;
    assert.deepEqual(
      [status, progress.done, progress.failed],
      ["completed", progress.total, 0],
      `${job.label}: ${status}, ${failure?.message}`,
    );
    if (job.kind !== "batch") continue;
    assert.deepEqual(
      rows.map(({ cell }) => cell),
      [...Array(scenario.documents * scenario.questions).keys()],
    );
    for (const { doc_name, value, outcome } of rows) assert.deepEqual([`${value}.md`, outcome], [doc_name, "answered"]);
    cells += rows.length;
  }
  assert.equal((await client.jobs({ limit: 1000 })).jobs.length, jobs.length);

  await ingestUndisturbed(cluster, kept);
  assert.equal((await client.tool("disturbed", "find", { pattern: "vanished" })).text.includes("keep one"), false);
  assert(!JSON.stringify(await client.retrieve("disturbed", { query: "vanished", top_k: 200 })).includes("vanished"));
  const expected = await contentsOfIndex(cluster, "undisturbed");
  // What a killed process had begun to clear away is finished by a chore.
  await until(
    "equal indices",
    async () => String(await contentsOfIndex(cluster, "disturbed")) === String(expected),
    90,
  ).catch(() => {});
  assert.deepEqual(await contentsOfIndex(cluster, "disturbed"), expected);

  const logs = here.processes.map(({ stderr }) => stderr).join("");
  for (const secret of [
    PASSWORD,
    encodeURIComponent(PASSWORD),
    S3_CREDENTIALS.AWS_SECRET_ACCESS_KEY,
    "monthly rent",
    "walrus",
  ]) {
    assert(!logs.includes(secret), `The logs hold "${secret}"`);
  }
  assert.deepEqual(
    readdirSync(here.folder).filter((name) => existsSync(here.path(`${name}/blobs`))),
    [],
  );
  return { jobs: jobs.length, cells, passages: expected.length, requests: cluster.chat.count };
}
