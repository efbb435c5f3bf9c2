import { messageOf } from "@deepread/core";
import type { Image } from "@napi-rs/canvas";
import { imageSize } from "image-size";
import { checkPixelCount, damagedImage, liesOnItsSide, type Picture, truncatedImage, viewOf } from "./picture.ts";

const PNG_SIGNATURE_BYTES = 8;
/** Length, type and checksum. */
const PNG_CHUNK_FRAME_BYTES = 12;
const PNG_END = 0x49454e44;
const JPEG_START_OF_SCAN = 0xda;
const JPEG_END = Buffer.from([0xff, 0xd9]);

export function pngOrJpegPicture(bytes: Uint8Array, format: "png" | "jpeg"): Picture {
  // The decoder would fill in the missing part without a word.
  if (!(format === "png" ? isWholePng(bytes) : isWholeJpeg(bytes))) throw truncatedImage();
  const { width, height, orientation = 1 } = headerOf(bytes);
  checkPixelCount(width, height);
  // The decoder applies the EXIF orientation itself.
  const shown = liesOnItsSide(orientation) ? { width: height, height: width } : { width, height };
  return { ...shown, orientation: 1, decode: () => decodePngOrJpeg(bytes) };
}

export async function decodePngOrJpeg(bytes: Uint8Array): Promise<Image> {
  const { width, height } = headerOf(bytes);
  checkPixelCount(width, height);
  const { loadImage } = await import("@napi-rs/canvas");
  try {
    return await loadImage(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  } catch (error) {
    throw damagedImage(messageOf(error));
  }
}

function headerOf(bytes: Uint8Array): ReturnType<typeof imageSize> {
  try {
    return imageSize(bytes);
  } catch {
    throw damagedImage("its header cannot be read");
  }
}

function isWholePng(bytes: Uint8Array): boolean {
  const view = viewOf(bytes);
  let at = PNG_SIGNATURE_BYTES;
  while (at + PNG_CHUNK_FRAME_BYTES <= bytes.length) {
    if (view.getUint32(at + 4) === PNG_END) return true;
    at += PNG_CHUNK_FRAME_BYTES + view.getUint32(at);
  }
  return false;
}

/** The segments before the scan are stepped over, since a thumbnail among them has an end marker of its own. */
function isWholeJpeg(bytes: Uint8Array): boolean {
  const view = viewOf(bytes);
  let at = 2;
  while (at + 4 <= bytes.length && !(bytes[at] === 0xff && bytes[at + 1] === JPEG_START_OF_SCAN)) {
    const isPadding = bytes[at] !== 0xff || bytes[at + 1] === 0xff;
    at += isPadding ? 1 : 2 + view.getUint16(at + 2);
  }
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).includes(JPEG_END, at);
}
