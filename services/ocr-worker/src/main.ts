import { runWorkerService } from "@deepread/queue";

await runWorkerService("ocr");
