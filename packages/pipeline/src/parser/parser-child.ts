import { Worker } from "node:worker_threads";
import { DeepreadError, messageOf } from "@deepread/core/errors";
import { CHILD_OPERATIONS } from "./child-operations.ts";
import { type ChildReply, type ChildRequest, OUT_OF_MEMORY } from "./protocol.ts";

/** A thread of its own, because a parser in a tight loop would keep a timer from ever firing. */
const WATCHDOG = `
  const { workerData: { maxBytes, parent, lastWords } } = require("node:worker_threads");
  setInterval(() => {
    const tooLarge = process.memoryUsage.rss() > maxBytes;
    if (tooLarge) require("node:fs").writeSync(2, lastWords);
    if (tooLarge || process.ppid !== parent) process.kill(process.pid, "SIGKILL");
  }, 100);`;

const workerData = { maxBytes: Number(process.argv[2]), parent: process.ppid, lastWords: OUT_OF_MEMORY };
new Worker(WATCHDOG, { eval: true, workerData, execArgv: [] }).unref();

// A signal to the whole process group must leave it to the parent to drain us.
process.on("SIGINT", () => {}).on("SIGTERM", () => {});
process.on("disconnect", () => process.exit());

process.on("message", async ({ operation, input }: ChildRequest) => {
  const reply = (message: ChildReply): void => void process.send?.(message);
  try {
    reply({ output: await CHILD_OPERATIONS[operation](input as never), rss: process.memoryUsage.rss() });
  } catch (cause) {
    const { code, message, retryAfterMs } =
      cause instanceof DeepreadError ? cause : new DeepreadError("internal", `the parser failed: ${messageOf(cause)}`);
    reply({ error: { code, message, retryAfterMs }, rss: process.memoryUsage.rss() });
  }
});
