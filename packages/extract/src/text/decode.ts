import { isUtf8 } from "node:buffer";
import { checkLimit } from "@deepread/core";
import { legacyEncodingOf } from "./legacy-encoding.ts";

export interface DecodedText {
  /** With `\n` for every kind of line end, and without a byte order mark. */
  text: string;
  warnings: string[];
}

/** Enough to tell encodings apart. */
const SAMPLE_BYTES = 65_536;
/** Text in another encoding forms valid UTF-8 sequences only by accident, in far fewer than half of its tries. */
const MIN_VALID_PER_BROKEN = 3;
/** Left in text that was saved from a terminal. */
const COLOUR_CODE = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, "g");

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function isKnownEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** A stray zero or two in other text is no sign; even Chinese prose has a line end every few hundred characters. */
const MIN_ZEROS = { count: 2, oneInBytes: 500 };
/** Characters such as 一 have their zero on the other side, so one side need only have this many times more. */
const ZERO_MAJORITY = 2;

/** By its mark, or by the zero bytes that spaces, digits and line ends have on one side only. */
export function utf16Of(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  let little = 0;
  let big = 0;
  for (let at = 0; at + 1 < sample.length; at += 2) {
    if (sample[at] !== 0 && sample[at + 1] === 0) little++;
    if (sample[at] === 0 && sample[at + 1] !== 0) big++;
  }
  const least = Math.max(MIN_ZEROS.count, sample.length / MIN_ZEROS.oneInBytes);
  if (little >= least && little > ZERO_MAJORITY * big) return "utf-16le";
  return big >= least && big > ZERO_MAJORITY * little ? "utf-16be" : undefined;
}

function isDamagedUtf8(bytes: Uint8Array): boolean {
  const text = new TextDecoder().decode(bytes);
  return count(text, /[^\p{ASCII}\ufffd]/gu) >= MIN_VALID_PER_BROKEN * count(text, /\ufffd/g);
}

function encodingOf(bytes: Uint8Array, declared: string | undefined): { encoding: string; guessed?: true } {
  const utf16 = utf16Of(bytes);
  if (utf16) return { encoding: utf16 };
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return { encoding: "utf-8" };
  // Bytes outrank a declaration, which often survives a conversion.
  if (isUtf8(bytes) || isDamagedUtf8(bytes)) return { encoding: "utf-8" };
  if (declared && !/^utf/i.test(declared) && isKnownEncoding(declared)) return { encoding: declared };
  return { encoding: legacyEncodingOf(bytes), guessed: true };
}

/** `declared` is the encoding that the text names for itself, as HTML does. */
export function decodeText(bytes: Uint8Array, declared?: string): DecodedText {
  checkLimit("textBytes", bytes.length);
  const { encoding, guessed } = encodingOf(bytes, declared);
  const text = new TextDecoder(encoding)
    .decode(bytes)
    .replace(/\r\r?\n?|[\u0085\u2028\u2029]/g, (end) => (end === "\r\r" ? "\n\n" : "\n"))
    // Padding, the end mark of DOS, and the byte order marks of files that were joined.
    .replace(/[\0\cZ\ufeff]/g, "")
    .replace(COLOUR_CODE, "")
    .normalize();
  const broken = count(text, /\ufffd/g);
  const warnings = [];
  if (guessed) warnings.push(`The text is not Unicode; it was read as ${encoding}.`);
  if (broken > 0) warnings.push(`${broken} of the text's characters could not be decoded and stand as \ufffd.`);
  return { text, warnings };
}
