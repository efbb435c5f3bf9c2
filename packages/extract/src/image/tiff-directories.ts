import { DeepreadError, LIMITS } from "@deepread/core";
import { damagedImage, truncatedImage, viewOf } from "./picture.ts";

/** The tags that decoding needs. The others, with whatever they point to, are never followed. */
export const TAG = {
  subfileType: 254,
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  stripOffsets: 273,
  orientation: 274,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripBytes: 279,
  xResolution: 282,
  yResolution: 283,
  planarConfiguration: 284,
  faxOptions: 292,
  resolutionUnit: 296,
  predictor: 317,
  colorMap: 320,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileBytes: 325,
  extraSamples: 338,
  jpegTables: 347,
  oldJpegOffset: 513,
  oldJpegBytes: 514,
  oldJpegRestartInterval: 515,
  oldJpegQuantTables: 519,
  oldJpegDcTables: 520,
  oldJpegAcTables: 521,
  subsampling: 530,
} as const;

/** The values of one page's tags. */
export type Directory = Map<number, number[]>;

const WANTED = new Set<number>(Object.values(TAG));
const BIG_TIFF = 43;
const ENTRY_BYTES = 12;
/** By field type: byte, short, long, rational, undefined. */
const VALUE_BYTES: Record<number, number> = { 1: 1, 3: 2, 4: 4, 5: 8, 7: 1 };

/** The decoding library reads directories too, but loops for ever on a circular chain and trusts every count. */
export function readDirectories(bytes: Uint8Array): Directory[] {
  try {
    return followChain(viewOf(bytes));
  } catch (error) {
    throw error instanceof RangeError ? truncatedImage() : error;
  }
}

function followChain(view: DataView): Directory[] {
  const little = view.getUint8(0) === "I".charCodeAt(0);
  if (view.getUint16(2, little) === BIG_TIFF) {
    throw new DeepreadError("unsupported_format", "BigTIFF is not supported; save it as TIFF or PDF");
  }
  const directories: Directory[] = [];
  const visited = new Set<number>();
  // A sound file stores each value once, so it cannot hold more values than bytes.
  let valuesLeft = view.byteLength;
  for (let at = view.getUint32(4, little); at !== 0; ) {
    if (visited.has(at)) throw damagedImage("its pages are chained in a circle");
    if (visited.size === LIMITS.pages) {
      throw new DeepreadError("limit_exceeded", `the image has more pages than the limit of ${LIMITS.pages}`);
    }
    visited.add(at);
    const directory: Directory = new Map();
    const end = at + 2 + view.getUint16(at, little) * ENTRY_BYTES;
    for (let entry = at + 2; entry < end; entry += ENTRY_BYTES) {
      const tag = view.getUint16(entry, little);
      if (!WANTED.has(tag)) continue;
      valuesLeft -= view.getUint32(entry + 4, little);
      if (valuesLeft < 0) throw truncatedImage();
      directory.set(tag, readValues(view, entry, little));
    }
    directories.push(directory);
    at = view.getUint32(end, little);
  }
  return directories;
}

function readValues(view: DataView, entry: number, little: boolean): number[] {
  const size = VALUE_BYTES[view.getUint16(entry + 2, little)];
  if (!size) return [];
  const length = view.getUint32(entry + 4, little);
  const start = length * size <= 4 ? entry + 8 : view.getUint32(entry + 8, little);
  return Array.from({ length }, (_, index) => {
    const at = start + index * size;
    if (size === 1) return view.getUint8(at);
    if (size === 2) return view.getUint16(at, little);
    return view.getUint32(at, little) / (size === 8 ? view.getUint32(at + 4, little) : 1);
  });
}
