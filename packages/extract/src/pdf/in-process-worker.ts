import { getResolvedPDFJS } from "unpdf";
import type { PDFWorker } from "unpdf/pdfjs";
import { WARNINGS } from "./complaints.ts";

type Listener = (event: { data: unknown }) => void;

interface Message {
  chunk?: { fnArray?: number[]; argsArray?: unknown[] };
}

/** The half of pdf.js that parses, which its bundle leaves on the global object. */
interface ParserGlobals {
  pdfjsWorker?: { WorkerMessageHandler: { initializeFromPort(port: Port): void } };
}

/**
 * Connects the two halves of pdf.js as its own port does, but hands operators over as they are: cloning every glyph
 * is a quarter of the cost of reading a page. This is safe as long as nobody draws, since drawing changes them.
 */
class Port {
  readonly #listeners = new Set<Listener>();

  postMessage(message: Message, transfer?: ArrayBuffer[]): void {
    const { chunk } = message;
    // The sender empties and reuses these two arrays.
    const data =
      chunk?.fnArray && chunk.argsArray
        ? { ...message, chunk: { ...chunk, fnArray: [...chunk.fnArray], argsArray: [...chunk.argsArray] } }
        : structuredClone(message, transfer ? { transfer } : undefined);
    void Promise.resolve().then(() => {
      for (const listener of this.#listeners) listener({ data });
    });
  }

  addEventListener(_type: string, listener: Listener, options?: { signal?: AbortSignal }): void {
    this.#listeners.add(listener);
    options?.signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  removeEventListener(_type: string, listener: Listener): void {
    this.#listeners.delete(listener);
  }
}

/** A worker for one document whose pages are read and never drawn. Undefined if pdf.js is built otherwise. */
export async function inProcessWorker(): Promise<PDFWorker | undefined> {
  const pdfjs = await getResolvedPDFJS();
  const parser = (globalThis as ParserGlobals).pdfjsWorker?.WorkerMessageHandler;
  if (!parser) return undefined;
  const port = new Port();
  parser.initializeFromPort(port);
  return pdfjs.PDFWorker.create({ port: port as never, verbosity: WARNINGS });
}
