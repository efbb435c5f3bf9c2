import { DeepreadError, LIMITS } from "@deepread/core";
import type { Canvas, Image } from "@napi-rs/canvas";

export type ImageFormat = "png" | "jpeg" | "tiff";

/** One page of an image file, known by its header and not yet decoded. */
export interface Picture {
  /** In pixels, as decoded. */
  width: number;
  height: number;
  /** The TIFF orientation, 1 to 8, that is still to be applied to what `decode` gives. */
  orientation: number;
  /** Dots per inch, across and down, where the format is reliable about them. */
  resolution?: { x: number; y: number };
  decode(): Promise<Canvas | Image>;
}

export const damagedImage = (cause: string): DeepreadError =>
  new DeepreadError("damaged_file", `the image is damaged: ${cause}`);

export const truncatedImage = (): DeepreadError =>
  new DeepreadError("damaged_file", "the image is truncated: the file ends before its pixels do");

export function checkPixelCount(width: number, height: number): void {
  if (!(width > 0 && height > 0)) throw damagedImage("it has no width or no height");
  if (width * height > LIMITS.imagePixels) {
    const limit = `${LIMITS.imagePixels / 1e6} million`;
    throw new DeepreadError("limit_exceeded", `the image has ${width} x ${height} pixels; the limit is ${limit}`);
  }
}

/** Orientations 5 to 8 store the picture on its side. */
export const liesOnItsSide = (orientation: number): boolean => orientation >= 5;

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
