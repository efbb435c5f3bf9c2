import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { DocumentInfo, Hit, Job } from "@deepread/core";
import { expect, test } from "vitest";
import { answerRent } from "../pipeline/rig.ts";
import { startChatServer } from "../support/chat-server.ts";
import { Deployment } from "../support/deployment.ts";
import { lease } from "../support/documents.ts";
import { sampleReport } from "../support/sample-report.ts";
import { until } from "../support/servers/processes.ts";

const statuses = async (here: Deployment) =>
  (await here.run(["jobs", "--json"])).json.jobs.map((job: Job) => job.status);

test("the next command finishes an ingest of 50 PDFs that was killed, without doubling a paragraph", async () => {
  await using here = new Deployment();
  for (let year = 2000; year < 2050; year++) here.file(`in/${year}.pdf`, await sampleReport({ year }));
  const killed = await here.start(["ingest", "in"], { LOG_LEVEL: "info" }).says('"stage":"index"');
  await killed.kill();
  expect((await here.run(["jobs", "--json"])).json.jobs).toMatchObject([
    { status: "running", waiting: expect.stringContaining("has ended") },
  ]);

  const { stderr, status } = await here.run(["ask", "Where do the lenses come from?"]);
  expect([status, stderr]).toEqual([0, expect.stringContaining("Finishing the interrupted ingest")]);
  expect(await statuses(here)).toEqual(["completed", "completed"]);
  const { hits } = (await here.run(["retrieve", "glassworks", "--top-k", "200", "--json"])).json;
  expect([hits.length, new Set(hits.map((hit: Hit) => hit.doc_id)).size]).toEqual([50, 50]);
});

test("two commands at once share a new home", async () => {
  await using here = new Deployment();
  const files = Array.from({ length: 30 }, (_, rent) => here.file(`${rent}.md`, lease(rent)));
  const runs = await Promise.all([files.slice(0, 20), files.slice(10)].map((some) => here.run(["ingest", ...some])));
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual([
    [0, expect.not.stringContaining("error")],
    [0, expect.not.stringContaining("error")],
  ]);
  const { documents } = (await here.run(["docs", "--json"])).json;
  expect(documents.map(({ name, status }: DocumentInfo) => `${name} ${status}`).sort()).toEqual(
    files.map((name) => `${name} ready`).sort(),
  );
  expect((await here.run(["retrieve", "monthly", "--json"])).json.total).toBe(30);
});

test("a batch that was killed, then interrupted, pays twice only for calls in flight", async () => {
  await using chat = await startChatServer((request) => sleep(100).then(() => answerRent(request)));
  await using here = new Deployment({ ...chat.env, DEEPREAD_AGENT_CONCURRENCY: "2" });
  await here.run(["ingest", here.file("a.md", lease(700))]);
  here.file(
    "q.csv",
    ["question", ...Array.from({ length: 80 }, (_, at) => `What is the rent of month ${at}?`)].join("\n"),
  );
  const command = ["batch", "q.csv", "--out", "a.jsonl", "--json"];

  const killed = here.start(command);
  await until("some requests", () => chat.count >= 10);
  await killed.kill();
  const interrupted = here.start(command);
  await until("more requests", () => chat.count >= 30);
  expect([await interrupted.kill("SIGINT"), interrupted.json.status]).toEqual([1, "paused"]);

  expect((await here.run(["resume", interrupted.json.id, "--out", "a.jsonl"])).status).toBe(0);
  expect(readFileSync(here.path("a.jsonl"), "utf8").match(/"outcome":"answered"/g)).toHaveLength(80);
  expect(chat.count).toBeLessThanOrEqual(80 + 2);
  expect(await statuses(here)).toEqual(["completed", "cancelled", "completed"]);
});
