import { getResolvedPDFJS } from "unpdf";
import type { PDFWorker } from "unpdf/pdfjs";
import { WARNINGS } from "../complaints.ts";

type Listener = (event: { data: unknown }) => void;

interface Message {
  action?: string;
  data?: unknown;
  reason?: unknown;
  chunk?: { fnArray?: number[]; argsArray?: unknown[] };
}

/** The half of pdf.js that parses, which its bundle leaves on the global object. */
interface ParserGlobals {
  pdfjsWorker?: { WorkerMessageHandler: { initializeFromPort(port: Port): void } };
}

function handedOver(message: Message, transfer?: ArrayBuffer[]): Message {
  const { chunk, action } = message;
  // The sender empties and reuses these two arrays.
  if (chunk?.fnArray && chunk.argsArray)
    return { ...message, chunk: { ...chunk, fnArray: chunk.fnArray.slice(), argsArray: chunk.argsArray.slice() } };
  // A font, with its tables of characters.
  if (action === "commonobj") return message;
  // A stream's request for more, or its receipt.
  if (!chunk && !message.data && !message.reason) return message;
  return structuredClone(message, transfer ? { transfer } : undefined);
}

/**
 * Connects the two halves of pdf.js as its own port does, but hands operators and fonts over as they are: cloning every glyph
 * is a quarter of the cost of reading a page. This is safe as long as nobody draws, since drawing changes them.
 */
class Port {
  readonly #listeners = new Set<Listener>();

  postMessage(message: Message, transfer?: ArrayBuffer[]): void {
    const data = handedOver(message, transfer);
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
