import { randomBytes } from "node:crypto";
import { startElasticsearch, startRedis } from "./servers/launch.ts";

/** Gives the tests a real Redis and Elasticsearch: those that the environment names, else containers, else local processes. */
export async function setup(): Promise<() => Promise<void>> {
  const servers = new AsyncDisposableStack();
  process.env.REDIS_URL ||= servers.use(await startRedis()).url;
  process.env.ELASTICSEARCH_URL ||= servers.use(await startElasticsearch()).url;
  const run = `test-${randomBytes(4).toString("hex")}`;
  process.env.DEEPREAD_TEST_RUN = run;
  // Servers that were given to us are left as they were found.
  servers.defer(async () => (await import("./servers/clean.ts")).removeAll(run));
  return () => servers.disposeAsync();
}
