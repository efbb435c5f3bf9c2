import { DeepreadError, LIMITS, messageOf } from "@deepread/core";
import { type DocumentInitParameters, getDocumentProxy } from "unpdf";
import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { inProcessWorker } from "./in-process-worker.ts";

/** Closed by `await using`, or by `loadingTask.destroy()`. */
export type OpenPdf = PDFDocumentProxy & AsyncDisposable;

export interface OpenOptions {
  password?: string | undefined;
  /** Decodes no image and loads no canvas: much the cheaper way, but the pages cannot be rendered. */
  textOnly?: boolean;
}

export async function openPdf(bytes: Uint8Array, { password, textOnly = false }: OpenOptions = {}): Promise<OpenPdf> {
  const purpose: Partial<DocumentInitParameters> = textOnly
    ? { maxImageSize: 1, fontExtraProperties: true, worker: await inProcessWorker() }
    : (await import("./canvas-factory.ts")).renderingParameters();
  let pdf: PDFDocumentProxy;
  try {
    // pdf.js detaches the buffer that it is given, so it gets a copy.
    pdf = await getDocumentProxy(new Uint8Array(bytes), { ...purpose, password, verbosity: 0 });
  } catch (cause) {
    throw refusalOf(cause, password);
  }
  const close = (): Promise<void> => pdf.loadingTask.destroy();
  if (pdf.numPages > LIMITS.pages) {
    await close();
    throw new DeepreadError("limit_exceeded", `The PDF has ${pdf.numPages} pages; the limit is ${LIMITS.pages}.`);
  }
  return Object.assign(pdf, { [Symbol.asyncDispose]: close });
}

function refusalOf(cause: unknown, password: string | undefined): DeepreadError {
  if (cause instanceof Error && cause.name === "PasswordException") {
    const message = password ? "The password given does not open this PDF." : "The PDF needs a password to open.";
    return new DeepreadError("password_required", message, { cause });
  }
  return new DeepreadError("damaged_file", `The PDF is damaged and cannot be opened: ${messageOf(cause)}`, { cause });
}
