/** The baseline of parsing. It runs in a thread of its own, since the parser tunes the pdf.js of the thread that it is in. */

import { once } from "node:events";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { getDocumentProxy } from "unpdf";

export function startBareUnpdf(): { readOperators(bytes: Uint8Array): Promise<unknown> } & AsyncDisposable {
  const worker = new Worker(new URL(import.meta.url));
  return {
    readOperators(bytes) {
      worker.postMessage(bytes);
      return once(worker, "message");
    },
    [Symbol.asyncDispose]: async () => void (await worker.terminate()),
  };
}

if (!isMainThread)
  parentPort!.on("message", async (bytes: Uint8Array) => {
    const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      await page.getOperatorList();
      page.cleanup();
    }
    await pdf.loadingTask.destroy();
    parentPort!.postMessage("done");
  });
