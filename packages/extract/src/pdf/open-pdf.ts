import { checkLimit, DeepreadError, messageOf } from "@deepread/core";
import { getDocumentProxy } from "unpdf";
import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { WARNINGS } from "./complaints.ts";
import { inProcessWorker } from "./in-process-worker.ts";

export type OpenPdf = PDFDocumentProxy & AsyncDisposable;

/** Opens a PDF for its text and shapes. No image is decoded, so its pages cannot be drawn. */
export async function openPdf(bytes: Uint8Array, password: string | undefined): Promise<OpenPdf> {
  if (bytes.length === 0) throw new DeepreadError("empty_file", "the file is empty");
  const worker = await inProcessWorker();
  let pdf: PDFDocumentProxy;
  try {
    // pdf.js detaches the buffer that it is given, so it gets a copy.
    pdf = await getDocumentProxy(new Uint8Array(bytes), {
      worker,
      password,
      maxImageSize: 1,
      fontExtraProperties: true,
      verbosity: WARNINGS,
    });
  } catch (cause) {
    worker?.destroy();
    throw refusalOf(cause, password);
  }
  const close = async (): Promise<void> => {
    await pdf.loadingTask.destroy();
    worker?.destroy();
  };
  try {
    if (pdf.numPages === 0) throw new DeepreadError("empty_file", "the PDF has no pages");
    checkLimit("pages", pdf.numPages);
  } catch (error) {
    await close();
    throw error;
  }
  return Object.assign(pdf, { [Symbol.asyncDispose]: close });
}

function refusalOf(cause: unknown, password: string | undefined): DeepreadError {
  if (cause instanceof Error && cause.name === "PasswordException") {
    const message = password ? "the password given does not open this PDF" : "the PDF needs a password to open";
    return new DeepreadError("password_required", message, { cause });
  }
  return new DeepreadError("damaged_file", `the PDF is damaged or cut short: ${messageOf(cause)}`, { cause });
}
