import type { QueueName } from "@deepread/core";
import { runWorker } from "@deepread/queue";

export const worker = (queues: QueueName[]): Promise<void> => runWorker(queues);
