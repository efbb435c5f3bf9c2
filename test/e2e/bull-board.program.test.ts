import { QUEUES } from "@deepread/core";
import { chromium } from "playwright-core";
import { expect, test } from "vitest";
import { Deployment } from "../support/deployment.ts";
import { lease } from "../support/documents.ts";
import { startRedis } from "../support/servers/launch.ts";

test("a browser is asked for the key, and Bull Board then shows the four queues and a waiting step, with nothing from elsewhere", async () => {
  await using redis = await startRedis();
  await using here = new Deployment({ REDIS_URL: redis.url, DEEPREAD_API_KEY: "the-key" });
  const { url, client } = await here.serve();
  const job = await client.upload("c", [{ name: "a.md", content: lease(1) }]);

  await using browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  const page = await browser.newPage({ httpCredentials: { username: "anyone", password: "the-key" } });
  const foreign: string[] = [];
  await page.route(
    ({ origin }) => origin !== url,
    (route) => {
      foreign.push(route.request().url());
      return route.abort();
    },
  );
  const refused: string[] = [];
  page.on("console", (message) => message.text().includes("Content Security Policy") && refused.push(message.text()));
  await page.goto(`${url}/admin/queues/queue/structure?status=prioritized`);
  await page.getByText(job.id).first().waitFor({ state: "attached" });
  const text = await page.locator("body").textContent();
  expect(QUEUES.filter((queue) => !text!.includes(queue))).toEqual([]);
  expect([foreign, refused]).toEqual([[], []]);
});
