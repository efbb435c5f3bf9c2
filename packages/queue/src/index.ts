export { openQueues, type QueueTransport } from "./queue-runner.ts";
export { runWorker, runWorkerService } from "./run-worker.ts";
