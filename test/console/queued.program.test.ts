import { expect, test } from "vitest";
import { Deployment } from "../support/deployment.ts";
import { lease } from "../support/documents.ts";
import { startRedis } from "../support/servers/launch.ts";
import { launchChromium, openTab, pickFiles } from "./browser.ts";

test("behind a key and with queues, it says what a job waits for, and shows each key only what it may use", async () => {
  await using redis = await startRedis();
  await using here = new Deployment({ REDIS_URL: redis.url, DEEPREAD_API_KEY: "the-key" });
  const { url, client } = await here.serve();
  await using browser = await launchChromium();
  const withKey = (password: string) => openTab(browser, url, { httpCredentials: { username: "anyone", password } });

  const { page, faults } = await withKey("the-key");
  await page.goto("/");
  await pickFiles(page, "Add files", here.path(here.file("a.md", lease(1))));
  await page.getByText("No worker is running on the structure queue").waitFor();
  expect(await page.getByRole("link", { name: "Bull Board" }).getAttribute("href")).toBe(`${url}/admin/queues`);
  await here.worker(["structure", "index", "agent"]);
  await page.getByText("Added").waitFor();
  await page.goto("/#/default/ask");
  await page.getByLabel("Your question").fill("What is the monthly rent?");
  await page.keyboard.press("Enter");
  await page.getByText("Evidence only").waitFor();
  expect(await page.locator("[data-look=verified] p").innerText()).toBe("The monthly rent is 1 euros.");

  const reader = await withKey((await client.createKey({ name: "r", corpora: ["default"], access: "read" })).key);
  await reader.page.goto("/");
  await reader.page.getByRole("link", { name: "a.md" }).waitFor();
  expect(await reader.page.getByText(/Bull Board|Add files/).count()).toBe(0);
  expect([...faults, ...reader.faults]).toEqual([]);

  const { key } = await client.createKey({ name: "o", corpora: ["other"], access: "write" });
  const [question, ingest] = (await client.jobs()).jobs.map(({ id }) => `/console/jobs/${id}`);
  const ofJobs = [`${question}/question`, `${question}/grid`, `${ingest}/files`];
  const statuses = (paths: string[], headers = {}) =>
    Promise.all(paths.map(async (path) => (await fetch(url + path, { headers })).status));
  expect(await statuses(["/", "/console/session", ...ofJobs])).toEqual([401, 401, 401, 401, 401]);
  expect(await statuses(ofJobs, { authorization: `Bearer ${key}` })).toEqual([404, 404, 404]);
});
