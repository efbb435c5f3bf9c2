import { expect, test, vi } from "vitest";
import { type ClientOptions, DeepreadClient } from "./index.ts";

const JOB = {
  id: "j1",
  kind: "ingest",
  corpus: "c",
  label: "a.md",
  status: "completed",
  progress: { total: 1, done: 1, failed: 0, reused: 0 },
  waiting: null,
  result: null,
  error: null,
  correlation_id: "x",
  created_at: "",
  ended_at: null,
};

const busy = (retryAfter: string) => new Response("", { status: 429, headers: { "retry-after": retryAfter } });

/** A client whose server gives these replies in turn, and the bodies that it was sent. */
function clientOf(replies: Response[], options?: Partial<ClientOptions>) {
  const bodies: string[] = [];
  const client = new DeepreadClient({
    url: "http://127.0.0.1",
    async fetch(_, init) {
      bodies.push(await new Response(init?.body).text());
      return replies.shift()!;
    },
    ...options,
  });
  return { client, bodies };
}

test("a call that gets 429 is repeated after its Retry-After, in seconds or as a date", async ({ onTestFinished }) => {
  vi.useFakeTimers({ now: 0, toFake: ["setTimeout", "Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const { client, bodies } = clientOf([busy("10"), busy(new Date(30_000).toUTCString()), Response.json(JOB)]);
  const submitted = client.ingestS3("c", "s3://bucket");
  const sentAfter = async (ms: number) => {
    await new Promise(setImmediate);
    await vi.advanceTimersByTimeAsync(ms);
    return bodies.length;
  };
  expect([await sentAfter(9999), await sentAfter(1), await sentAfter(19_999), await sentAfter(1)]).toEqual([
    1, 2, 2, 3,
  ]);
  expect(await submitted).toEqual(JOB);
});

test("an upload is sent again whole, unless its files can be had only once", async () => {
  const { client, bodies } = clientOf([busy("0"), Response.json(JOB), busy("0")]);
  await client.upload("c", [{ name: "a.md", content: "All of it." }]);
  expect(bodies).toEqual([expect.stringContaining("All of it."), bodies[0]]);
  const once = [{ name: "a.md", open: () => new Blob(["Once."]).stream() }].values();
  await expect(client.ingest("c", once)).rejects.toMatchObject({ code: "rate_limited" });
});

test("a 429 is thrown once the retries are spent, or if it asks for too long a wait", async () => {
  const { client, bodies } = clientOf([busy("0"), busy("0"), busy("3600")], { maxRetries: 1 });
  await expect(client.job("j1")).rejects.toMatchObject({ code: "rate_limited" });
  await expect(client.job("j1")).rejects.toMatchObject({ code: "rate_limited", retryAfterMs: 3_600_000 });
  expect(bodies).toHaveLength(3);
});

test("an abort ends the wait for another try", async () => {
  const { client } = clientOf([busy("50")]);
  await expect(client.wait("j1", { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ name: "TimeoutError" });
});

test("a later server's new words are passed on, and what is not a job is refused", async () => {
  const spent = { requests: 0, input_tokens: 0, cached_input_tokens: 0, output_tokens: 0, cost: null };
  const result = { cells: 1, outcomes: { ambiguous: 1 }, failed: 0, reused: 0, spent, estimate: null };
  for (const news of [{ status: "archived" }, { kind: "export" }, { kind: "batch", result }]) {
    expect(await clientOf([Response.json({ ...JOB, ...news })]).client.job("j1")).toMatchObject(news);
  }
  for (const reply of [{}, null, { ...JOB, status: undefined }]) {
    await expect(clientOf([Response.json(reply)]).client.job("j1")).rejects.toThrow("does not answer as deepread does");
  }
});
