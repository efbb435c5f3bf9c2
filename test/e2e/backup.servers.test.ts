import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { answerRent } from "../pipeline/rig.ts";
import { startChatServer } from "../support/chat-server.ts";
import { Deployment, onServers } from "../support/deployment.ts";
import { lease } from "../support/documents.ts";

test("a backup restores whole, from SQLite into Elasticsearch and back", async () => {
  await using chat = await startChatServer(answerRent);
  await using embedded = new Deployment(chat.env);
  await using clustered = new Deployment({
    ...onServers(),
    REDIS_URL: undefined,
    ELASTICSEARCH_SHARDS: "3",
    ...chat.env,
  });
  await using again = new Deployment(chat.env);
  await embedded.run([
    "ingest",
    embedded.file("a.md", lease(1)),
    embedded.file("b.md", lease(2)),
    "--meta",
    "city=Oslo",
  ]);
  const questions = embedded.path(embedded.file("q.csv", "question\nWhat is the rent?\n"));
  const batch = ["batch", questions, "--each-document", "--out", "a.csv", "--json"];
  const { id } = (await embedded.run(batch)).json;
  const stateOf = (here: Deployment) =>
    Promise.all(
      [["docs"], ["retrieve", "rent"], ["results", id]].map(async (args) => (await here.run([...args, "--json"])).json),
    );
  const original = await stateOf(embedded);
  expect(original[1].hits).toHaveLength(2);

  for (const [from, to] of [
    [embedded, clustered],
    [clustered, again],
  ] as const) {
    await from.run(["backup", "saved"]);
    expect((await to.run(["restore", from.path("saved")])).stdout).toContain("Restored 2 documents");
    expect(await stateOf(to)).toEqual(original);
  }
  expect((await again.run(batch)).json.result.reused).toBe(2);
  expect((await again.run(["restore", embedded.path("saved")])).stderr).toContain("restore into empty ones");
  rmSync(embedded.path("saved/blobs/builds"), { recursive: true });
  expect((await again.run(["restore", embedded.path("saved")])).stderr).toContain("not a whole backup");
});
