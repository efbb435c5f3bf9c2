import { blankPage, type PositionedExtraction, type PositionedPage } from "@deepread/core";
import { type ImageFormat, liesOnItsSide, type Picture } from "./picture.ts";
import { pngOrJpegPicture } from "./png-jpeg.ts";
import { tiffPictures } from "./tiff.ts";

const A4_AREA = 595 * 842;
/** From a business card to A2, in points. A stated resolution that gives any other size is a program's default. */
const CREDIBLE_LONG_SIDE = { min: 200, max: 1700 };

/** Reads headers only: every page is left to OCR. */
export async function extractImage(bytes: Uint8Array, format: ImageFormat): Promise<PositionedExtraction> {
  const pages = picturesOf(bytes, format).map((picture, index) => pageOf(picture, index + 1));
  return { kind: "positioned", format, title: "", page_count: pages.length, pages, bookmarks: [], warnings: [] };
}

export function picturesOf(bytes: Uint8Array, format: ImageFormat): Picture[] {
  return format === "tiff" ? tiffPictures(bytes) : [pngOrJpegPicture(bytes, format)];
}

/** A picture of unknown size is given the area of a sheet of paper, so that its type gets ordinary sizes. */
export function pageOf(picture: Picture, number: number): PositionedPage {
  const across = (picture.width * 72) / (picture.resolution?.x ?? 1);
  const down = (picture.height * 72) / (picture.resolution?.y ?? 1);
  const longSide = Math.max(across, down);
  const isCredible = picture.resolution && longSide >= CREDIBLE_LONG_SIDE.min && longSide <= CREDIBLE_LONG_SIDE.max;
  const scale = isCredible ? 1 : Math.sqrt(A4_AREA / (across * down));
  const [width, height] = liesOnItsSide(picture.orientation) ? [down, across] : [across, down];
  return { ...blankPage(number, width * scale, height * scale), needs_ocr: "no_text" };
}
