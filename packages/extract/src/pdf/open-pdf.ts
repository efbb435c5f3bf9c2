import { checkLimit, DeepreadError, messageOf } from "@deepread/core";
import { getDocumentProxy } from "unpdf";
import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { WARNINGS } from "./complaints.ts";
import { inProcessWorker } from "./pdfjs/in-process-worker.ts";
import { tunePdfjs } from "./pdfjs/tuning.ts";
import { ignoreStrayRejections } from "./stray-rejections.ts";

export type OpenPdf = PDFDocumentProxy & AsyncDisposable;

/**
 * Without a browser, pdf.js builds the outline of every glyph in case the page is drawn. Given this much of a
 * document to put its fonts in, it leaves that to the browser.
 */
const FONT_SINK = {
  createElement: () => ({ sheet: { cssRules: [], insertRule: () => 0 }, remove: () => {} }),
  documentElement: { getElementsByTagName: () => [{ append: () => {} }] },
};

/** Opens a PDF for its text and shapes. No image is decoded, so its pages cannot be drawn. */
export async function openPdf(bytes: Uint8Array, password: string | undefined): Promise<OpenPdf> {
  if (bytes.length === 0) throw new DeepreadError("empty_file", "the file is empty");
  ignoreStrayRejections();
  await tunePdfjs();
  const worker = await inProcessWorker();
  let pdf: PDFDocumentProxy;
  try {
    // pdf.js detaches the buffer that it is given, so it gets a copy.
    pdf = await getDocumentProxy(new Uint8Array(bytes), {
      worker,
      password,
      maxImageSize: 1,
      disableFontFace: false,
      ownerDocument: FONT_SINK,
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
