export { openQueues, type QueueTransport } from "./queue-runner.ts";
export { runWorker } from "./run-worker.ts";
