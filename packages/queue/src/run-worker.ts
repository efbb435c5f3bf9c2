import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { DeepreadError, messageOf, type QueueName, type Settings } from "@deepread/core";
import {
  concurrencyOf,
  loadSettings,
  openLog,
  openPipeline,
  type Readiness,
  untilStopped,
  watchReadiness,
} from "@deepread/pipeline";
import { openQueues } from "./queue-runner.ts";

/** Works on some queues until SIGTERM or SIGINT, then drains. */
export async function runWorker(queues: readonly QueueName[], settings: Settings = loadSettings()): Promise<void> {
  if (!settings.REDIS_URL) {
    throw new DeepreadError(
      "invalid_settings",
      "A worker needs REDIS_URL. Without it, each command runs all stages itself.",
    );
  }
  const stopped = untilStopped();
  const log = openLog(settings, "info").child({ worker: queues.join("+") });
  const pipeline = await openPipeline(settings, log, () => openQueues(settings, log));
  const readiness = await watchReadiness(pipeline);
  let probes: Server | undefined;
  try {
    probes =
      settings.DEEPREAD_PROBE_PORT === undefined
        ? undefined
        : await serveProbes(settings.DEEPREAD_PROBE_PORT, settings, readiness);
    await pipeline.start({ queues });
    log.info(
      { concurrency: Object.fromEntries(queues.map((queue) => [queue, concurrencyOf(settings, queue)])) },
      "worker started",
    );
    log.info({ signal: await stopped }, "draining");
  } finally {
    readiness.stop();
    await pipeline.close(settings.DEEPREAD_DRAIN_SECONDS);
    probes?.close().closeAllConnections();
  }
  log.info("worker stopped");
}

/** The whole of a worker's own service. A fault that the user can mend is told in one line. */
export async function runWorkerService(queue: QueueName): Promise<void> {
  try {
    await runWorker([queue]);
  } catch (error) {
    if (!(error instanceof DeepreadError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}

async function serveProbes(
  port: number,
  { DEEPREAD_HOST = "127.0.0.1" }: Settings,
  { faults }: Readiness,
): Promise<Server> {
  const server = createServer(({ url }, response) => {
    const isDown = url === "/readyz" && Object.keys(faults).length > 0;
    const status = isDown ? 503 : url === "/readyz" || url === "/healthz" ? 200 : 404;
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ ok: status === 200 }));
  });
  try {
    await once(server.listen(port, DEEPREAD_HOST), "listening");
  } catch (cause) {
    throw new DeepreadError("invalid_settings", `DEEPREAD_PROBE_PORT cannot be used: ${messageOf(cause)}`, { cause });
  }
  return server;
}
