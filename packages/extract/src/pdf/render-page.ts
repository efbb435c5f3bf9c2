import { DeepreadError, LIMITS } from "@deepread/core";
import { type Canvas, createCanvas } from "@napi-rs/canvas";
import type { PDFDocumentProxy } from "unpdf/pdfjs";

const POINTS_PER_INCH = 72;

export interface RenderedPage {
  canvas: Canvas;
  /** Pixels to a point; lower than was asked for if the page is huge. */
  scale: number;
  /** In points. */
  width: number;
  height: number;
}

/** Draws a page as a viewer shows it, on white. */
export async function renderPage(pdf: PDFDocumentProxy, number: number, dpi: number): Promise<RenderedPage> {
  if (!Number.isInteger(number) || number < 1 || number > pdf.numPages) {
    throw new DeepreadError("not_found", `There is no page ${number}: the PDF has pages 1 to ${pdf.numPages}.`);
  }
  const page = await pdf.getPage(number);
  try {
    const { width, height } = page.getViewport({ scale: 1 });
    const scale = Math.min(dpi / POINTS_PER_INCH, Math.sqrt(LIMITS.imagePixels / (width * height)));
    const canvas = createCanvas(Math.max(1, Math.floor(width * scale)), Math.max(1, Math.floor(height * scale)));
    await page.render({ canvas, viewport: page.getViewport({ scale }) }).promise;
    return { canvas, scale, width, height };
  } finally {
    page.cleanup();
  }
}
