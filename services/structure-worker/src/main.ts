import { runWorker } from "@deepread/queue";

await runWorker(["structure"]);
