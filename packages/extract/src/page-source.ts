import { DeepreadError } from "@deepread/core";
import type { Canvas } from "@napi-rs/canvas";
import { detectFormat } from "./detect/detect-format.ts";

/** A file whose pages can be drawn. */
export interface PageSource extends AsyncDisposable {
  format: "pdf" | "image";
  /** As a viewer shows the page, on white; coarser than asked for if the page is huge. */
  render(page: number, dpi: number): Promise<Canvas>;
}

export async function openPageSource(bytes: Uint8Array, password: string | undefined): Promise<PageSource> {
  // A file that gets here has been read before, so a PDF with a late header need not prove itself again.
  const format = detectFormat(bytes, "pages.pdf");
  if (format === "png" || format === "jpeg" || format === "tiff") {
    return (await import("./image/render-image.ts")).imageSource(bytes, format);
  }
  if (format !== "pdf") throw new DeepreadError("unsupported_format", "only PDFs and images have pages to draw");
  const { openPdf } = await import("./pdf/open-pdf.ts");
  const { renderPage } = await import("./pdf/render-page.ts");
  const pdf = await openPdf(bytes, { password });
  return {
    format,
    render: async (page, dpi) => (await renderPage(pdf, page, dpi)).canvas,
    [Symbol.asyncDispose]: () => pdf[Symbol.asyncDispose](),
  };
}
