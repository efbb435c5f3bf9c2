import { DeepreadError, messageOf } from "@deepread/core";
import type { Canvas } from "@napi-rs/canvas";
import type { IFD } from "utif2";
import { checkPixelCount, damagedImage, type Picture, truncatedImage } from "./picture.ts";
import { decodePngOrJpeg } from "./png-jpeg.ts";
import { type Directory, readDirectories, TAG } from "./tiff-directories.ts";

const COMPRESSION = {
  none: 1,
  faxRunLength: 2,
  faxGroup3: 3,
  faxGroup4: 4,
  lzw: 5,
  oldJpeg: 6,
  jpeg: 7,
  deflate: 8,
  packBits: 32773,
  oldDeflate: 32946,
};
const PHOTOMETRIC = { whiteIsZero: 0, blackIsZero: 1, rgb: 2, palette: 3 };
/** The bits per sample that the decoder can turn into pixels. With any other it gives an empty page and no error. */
const DEPTHS: Record<number, number[]> = {
  [PHOTOMETRIC.whiteIsZero]: [1, 4, 8, 16],
  [PHOTOMETRIC.blackIsZero]: [1, 2, 8, 16],
  [PHOTOMETRIC.rgb]: [8, 16],
  [PHOTOMETRIC.palette]: [1, 2, 4, 8],
};
/** Colour with alpha. */
const MAX_SAMPLES = 4;
const THUMBNAIL_OR_MASK = 0b101;
const UNIT_CENTIMETRE = 3;
const SEPARATE_PLANES = 2;

/** A strip or a tile: a rectangle of the page that is compressed by itself. */
interface Piece {
  x: number;
  y: number;
  width: number;
  height: number;
  offset: number;
  length: number;
}

export function tiffPictures(bytes: Uint8Array): Picture[] {
  const directories = readDirectories(bytes);
  const pages = directories.filter((directory) => !(tagValue(directory, TAG.subfileType, 0) & THUMBNAIL_OR_MASK));
  if (directories.length === 0) throw damagedImage("it has no pages");
  return (pages.length > 0 ? pages : directories).map((directory) => pictureOf(bytes, directory));
}

const tagValue = (directory: Directory, tag: number, fallback: number): number => directory.get(tag)?.[0] ?? fallback;

function pictureOf(bytes: Uint8Array, directory: Directory): Picture {
  const width = tagValue(directory, TAG.width, 0);
  const height = tagValue(directory, TAG.height, 0);
  checkPixelCount(width, height);
  checkEncoding(directory);
  const pieces = piecesOf(directory, width, height);
  if (pieces.some(({ offset, length }) => offset + length > bytes.length)) throw truncatedImage();

  const toInches = tagValue(directory, TAG.resolutionUnit, 0) === UNIT_CENTIMETRE ? 2.54 : 1;
  const x = tagValue(directory, TAG.xResolution, 0) * toInches;
  const y = tagValue(directory, TAG.yResolution, 0) * toInches;
  const orientation = tagValue(directory, TAG.orientation, 1);
  return {
    width,
    height,
    orientation: orientation <= 8 ? orientation : 1,
    ...(x > 0 && y > 0 && Number.isFinite(x * y) && { resolution: { x, y } }),
    decode: () => decodePage(bytes, directory, pieces),
  };
}

function checkEncoding(directory: Directory): void {
  const refuse = (what: string): never => {
    throw new DeepreadError("unsupported_format", `TIFF with ${what} is not supported; save it as PNG or PDF`);
  };
  const compression = tagValue(directory, TAG.compression, COMPRESSION.none);
  const samples = tagValue(directory, TAG.samplesPerPixel, 1);
  if (!Object.values(COMPRESSION).includes(compression)) refuse(`compression ${compression}`);
  if (samples > MAX_SAMPLES) refuse(`${samples} channels`);
  if (samples > 1 && tagValue(directory, TAG.planarConfiguration, 1) === SEPARATE_PLANES) refuse("separate planes");
  if (compression === COMPRESSION.jpeg || compression === COMPRESSION.oldJpeg) return;
  const photometric = tagValue(directory, TAG.photometric, PHOTOMETRIC.whiteIsZero);
  const bits = tagValue(directory, TAG.bitsPerSample, 1);
  if (!DEPTHS[photometric]?.includes(bits)) refuse(`${bits}-bit samples in colour model ${photometric}`);
}

function piecesOf(directory: Directory, pageWidth: number, pageHeight: number): Piece[] {
  const tiled = directory.has(TAG.tileWidth);
  const width = tagValue(directory, TAG.tileWidth, pageWidth);
  const height = tiled
    ? tagValue(directory, TAG.tileHeight, 0)
    : Math.min(tagValue(directory, TAG.rowsPerStrip, 0) || pageHeight, pageHeight);
  checkPixelCount(width, height);
  const across = Math.ceil(pageWidth / width);
  const count = across * Math.ceil(pageHeight / height);
  const offsets = directory.get(tiled ? TAG.tileOffsets : TAG.stripOffsets) ?? [];
  const lengths = directory.get(tiled ? TAG.tileBytes : TAG.stripBytes) ?? [];
  if (offsets.length < count || lengths.length < count) throw damagedImage("a part of a page is missing");
  return offsets.slice(0, count).map((offset, index) => {
    const y = Math.floor(index / across) * height;
    const rows = tiled ? height : Math.min(height, pageHeight - y);
    return { x: (index % across) * width, y, width, height: rows, offset, length: lengths[index] ?? 0 };
  });
}

async function decodePage(bytes: Uint8Array, directory: Directory, pieces: Piece[]): Promise<Canvas> {
  const { createCanvas, ImageData } = await import("@napi-rs/canvas");
  const canvas = createCanvas(tagValue(directory, TAG.width, 0), tagValue(directory, TAG.height, 0));
  const context = canvas.getContext("2d");
  const compression = tagValue(directory, TAG.compression, COMPRESSION.none);
  if (compression === COMPRESSION.jpeg) {
    for (const piece of pieces)
      context.drawImage(await decodePngOrJpeg(jpegOf(bytes, directory, piece)), piece.x, piece.y);
    return canvas;
  }
  const file = ownBufferOf(bytes);
  const parts = directory.has(TAG.tileWidth)
    ? pieces.map((tile) => ({ ...tile, directory: asOneStrip(directory, tile) }))
    : [{ x: 0, y: 0, width: canvas.width, height: canvas.height, directory }];
  for (const { x, y, width, height, directory } of parts) {
    context.putImageData(new ImageData(await decodeToRgba(file, directory), width, height), x, y);
  }
  return canvas;
}

function ownBufferOf(bytes: Uint8Array): ArrayBuffer {
  const { buffer } = bytes;
  return buffer instanceof ArrayBuffer && buffer.byteLength === bytes.length ? buffer : new Uint8Array(bytes).buffer;
}

/** Joins the page's JPEG tables, less their end marker, to a piece, less its start marker. */
function jpegOf(bytes: Uint8Array, directory: Directory, { offset, length }: Piece): Uint8Array {
  const piece = bytes.subarray(offset, offset + length);
  const tables = directory.get(TAG.jpegTables);
  return tables ? Buffer.concat([Uint8Array.from(tables.slice(0, -2)), piece.subarray(2)]) : piece;
}

/** Describes a tile as an image of its own: the decoder's code for tiles prints to standard output. */
function asOneStrip(directory: Directory, { width, height, offset, length }: Piece): Directory {
  const strip = new Map(directory);
  strip.delete(TAG.tileWidth);
  strip.set(TAG.width, [width]).set(TAG.height, [height]).set(TAG.rowsPerStrip, [height]);
  return strip.set(TAG.stripOffsets, [offset]).set(TAG.stripBytes, [length]);
}

async function decodeToRgba(file: ArrayBuffer, directory: Directory): Promise<Uint8ClampedArray> {
  const { default: utif } = await import("utif2");
  const image = Object.fromEntries([...directory].map(([tag, values]) => [`t${tag}`, values])) as IFD;
  try {
    utif.decodeImage(file, image);
    return new Uint8ClampedArray(utif.toRGBA8(image).buffer);
  } catch (error) {
    throw damagedImage(messageOf(error));
  }
}
