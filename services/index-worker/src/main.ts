import { runWorker } from "@deepread/queue";

await runWorker(["index"]);
