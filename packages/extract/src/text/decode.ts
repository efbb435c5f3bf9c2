import { isUtf8 } from "node:buffer";
import { checkLimit } from "@deepread/core";
import { detect } from "chardet";

export interface DecodedText {
  /** With `\n` for every kind of line end, and without a byte order mark. */
  text: string;
  warnings: string[];
}

/** Enough to tell encodings apart. */
const SAMPLE_BYTES = 65_536;
/** With fewer non-ASCII bytes than this, statistics cannot tell one Asian or Cyrillic encoding from another. */
const MIN_BYTES_FOR_STATISTICS = 100;
/** Text in another encoding forms valid UTF-8 sequences only by accident, in far fewer than half of its tries. */
const MIN_VALID_PER_BROKEN = 3;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function isKnownEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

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
  // A stray zero or two in other text is no sign; even Chinese prose has a line end every few hundred characters.
  const least = Math.max(2, sample.length / 500);
  if (little >= least && little > 2 * big) return "utf-16le";
  return big >= least && big > 2 * little ? "utf-16be" : undefined;
}

function isDamagedUtf8(bytes: Uint8Array): boolean {
  const text = new TextDecoder().decode(bytes);
  return count(text, /[^\p{ASCII}\ufffd]/gu) >= MIN_VALID_PER_BROKEN * count(text, /\ufffd/g);
}

/** Western text has its accents one at a time; other scripts have whole runs of bytes above ASCII. */
function legacyEncodingOf(bytes: Uint8Array): string {
  const runs =
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
      .toString("latin1")
      .match(/[\x80-\xff]+/g) ?? [];
  const high = runs.join("");
  const inRuns = runs.filter((run) => run.length > 1).join("");
  if (inRuns.length * 2 <= high.length) return "windows-1252";
  if (high.length >= MIN_BYTES_FOR_STATISTICS) {
    const guess = detect(
      bytes
        .subarray(
          Math.max(
            0,
            bytes.findIndex((byte) => byte > 0x7f),
          ),
        )
        .subarray(0, SAMPLE_BYTES),
    );
    if (guess && /^(Shift_JIS|Big5|EUC|KOI8|windows-125[1356]|ISO-8859-[5-8])/.test(guess)) return guess.toLowerCase();
  }
  // The rows of GB 2312 that hold punctuation and everyday characters.
  const common = (inRuns.match(/../gs) ?? []).filter((pair) => /[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]/.test(pair)).length;
  const broken = count(new TextDecoder("gb18030").decode(bytes), /\ufffd/g);
  return common * 4 >= inRuns.length && common > broken * MIN_VALID_PER_BROKEN ? "gb18030" : "windows-1252";
}

function encodingOf(bytes: Uint8Array, declared: string | undefined): { encoding: string; guessed?: true } {
  const utf16 = utf16Of(bytes);
  if (utf16) return { encoding: utf16 };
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
    .normalize();
  const broken = count(text, /\ufffd/g);
  const warnings = [];
  if (guessed) warnings.push(`The text is not Unicode; it was read as ${encoding}.`);
  if (broken > 0) warnings.push(`${broken} of the text's characters could not be decoded and stand as \ufffd.`);
  return { text, warnings };
}
