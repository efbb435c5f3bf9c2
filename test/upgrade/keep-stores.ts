// Keeps what this version stores, for the upgrade tests of every later one: `npm run keep:stores`.
import { strictEqual } from "node:assert";
import { rmSync, statSync } from "node:fs";
import { Deployment, onServers } from "../support/deployment.ts";
import { setup } from "../support/servers.ts";
import { writeArchive } from "./archive.ts";
import { watchElasticsearch } from "./elasticsearch-export.ts";
import { fillStore } from "./fill-store.ts";
import { exportRedis } from "./redis-export.ts";
import { fileToKeep } from "./releases.ts";

function keep(path: string, here: Deployment, files: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(files)) here.file(name, JSON.stringify(value, null, 1));
  writeArchive(path, here.folder);
  console.log(`${path}: ${Math.round(statSync(path).size / 1000)} kB`);
}

async function keepEmbedded(path: string): Promise<void> {
  await using here = new Deployment();
  const contents = await fillStore(here);
  const { status, stderr } = await here.run(["backup", "backup"]);
  strictEqual(status, 0, stderr);
  keep(path, here, { "contents.json": contents });
}

async function keepQueued(path: string): Promise<void> {
  await using _servers = { [Symbol.asyncDispose]: await setup() };
  const { REDIS_URL, ELASTICSEARCH_URL, DEEPREAD_PREFIX } = onServers();
  using elasticsearch = await watchElasticsearch(ELASTICSEARCH_URL!);
  await using here = new Deployment({ REDIS_URL, ELASTICSEARCH_URL: elasticsearch.url, DEEPREAD_PREFIX });
  const contents = await fillStore(here);
  // The mark names the cluster's address, and would keep the sweep of any other from looking for orphans.
  rmSync(here.path("home/blobs/owners"), { recursive: true });
  keep(path, here, {
    "contents.json": contents,
    "elasticsearch.json": await elasticsearch.exportIndices(DEEPREAD_PREFIX!),
    "redis.json": await exportRedis(REDIS_URL!, DEEPREAD_PREFIX!),
  });
}

await keepEmbedded(fileToKeep("embedded.zip"));
await keepQueued(fileToKeep("queued.zip"));
