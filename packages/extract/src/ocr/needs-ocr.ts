import type { OcrReason, PositionedPage } from "@deepread/core";

/** Why a page's own text cannot stand for what it shows; undefined when it can. */
export function ocrReasonOf(page: PositionedPage): OcrReason | undefined {
  if (page.runs.length > 0) return undefined;
  if (page.images.length > 0) return "no_text";
  return page.drawings.length > 0 ? "outlines" : undefined;
}
