import { DeepreadError } from "@deepread/core";
import type { QueueTransport } from "@deepread/queue";
import type { App } from "./shared.ts";

const PATH = "/admin/queues";

/** Its page asks Google for fonts, and falls back on the system's. */
const FOREIGN_LINK = /<link [^>]*href="(https?:)?\/\/[^>]*>/g;

/** Holds whatever else a later Bull Board might want from elsewhere. */
const CONTENT_POLICY = "default-src 'self' data:; script-src 'self'; style-src 'self' 'unsafe-inline'";

export async function addBullBoard(app: App, queues: QueueTransport["queues"] | undefined): Promise<void> {
  if (!queues) {
    app.get(PATH, { schema: { hide: true } }, () => {
      throw new DeepreadError(
        "not_found",
        "There are no queues to show: without REDIS_URL this server runs every stage itself.",
      );
    });
    return;
  }
  const { createBullBoard } = await import("@bull-board/api");
  const { BullMQAdapter } = await import("@bull-board/api/bullMQAdapter");
  const { FastifyAdapter } = await import("@bull-board/fastify");
  const serverAdapter = new FastifyAdapter().setBasePath(PATH);
  createBullBoard({
    serverAdapter,
    // The catalogue decides what runs, so cancelling and retrying go through the job routes.
    queues: Object.values(queues).map((queue) => new BullMQAdapter(queue, { readOnlyMode: true })),
    options: { uiConfig: { boardTitle: "deepread" } },
  });
  await app.register(async (scope) => {
    scope.addHook("onSend", async (_, reply, payload) => {
      if (typeof payload !== "string" || !String(reply.getHeader("content-type")).startsWith("text/html"))
        return payload;
      reply.header("content-security-policy", CONTENT_POLICY);
      return payload.replace(FOREIGN_LINK, "");
    });
    await scope.register(serverAdapter.registerPlugin(), { prefix: PATH, logLevel: "warn" });
  });
}
