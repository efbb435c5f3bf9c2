import { detect } from "chardet";

/** With fewer bytes above ASCII than this, statistics of letters cannot tell one script from another. */
const MIN_BYTES_FOR_STATISTICS = 300;
const OTHER_SCRIPTS = /^(Shift_JIS|Big5|EUC|GB18030|KOI8|windows-(874|125[1356])|ISO-8859-[5-8])/;
/** Enough to tell encodings apart. */
const SAMPLE_BYTES = 65_536;

interface Candidate {
  encoding: string;
  /** One character, over bytes taken as Latin-1. */
  character: RegExp;
  /** The characters that everyday text is made of. */
  common: RegExp;
}

/** Where one's everyday characters lie within another's, the narrower comes first and wins a tie. */
const DOUBLE_BYTE: Candidate[] = [
  {
    encoding: "gb18030",
    character: /[\x81-\xfe](\d[\x81-\xfe]\d|[@-\xfe])|[\x80-\xff]/g,
    common: /^[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]/,
  },
  { encoding: "big5", character: /[\x81-\xfe][@-\xfe]|[\x80-\xff]/g, common: /^[\xa1\xa4-\xc6][@-~\xa1-\xfe]/ },
  {
    encoding: "shift_jis",
    character: /[\x81-\x9f\xe0-\xfc][@-\xfc]|[\x80-\xff]/g,
    common: /^[\x81-\x83\x88-\x98][@-\xfc]/,
  },
  { encoding: "euc-jp", character: /[\xa1-\xfe]{2}|[\x80-\xff]/g, common: /^[\xa1\xa3-\xa5\xb0-\xcf][\xa1-\xfe]/ },
];
/** Text in the right encoding has nearly only everyday characters. */
const MIN_COMMON_SHARE = 0.8;

const shareOf = (items: string[], pattern: RegExp): number =>
  items.filter((item) => pattern.test(item)).length / Math.max(1, items.length);

/** Of the pairs of bytes: nearly all, since much Chinese lies in the same rows. */
const MIN_KOREAN_SHARE = 0.98;

/** Korean shares its bytes with Chinese, but keeps to the first rows and has spaces between its words. */
function isKorean(sample: string): boolean {
  const pairs = sample.match(/[\xa1-\xfe]{2}/g) ?? [];
  return /[\xa1-\xfe]{2} [\xb0-\xc8]/.test(sample) && shareOf(pairs, /^[\xa1-\xa3\xb0-\xc8]/) > MIN_KOREAN_SHARE;
}

/** Of the runs of bytes above ASCII: the rest may be abbreviations and titles in capitals. */
const MIN_CYRILLIC_SHARE = 0.7;

/** Russian words are runs of small letters after at most one capital, which Chinese bytes seldom are. */
const isCyrillic = (runs: string[]): boolean =>
  shareOf(runs, /^\xab?[\xc0-\xdf\xa8]?[\xe0-\xff\xb8\xb3\xbf\xba]+\xbb?$|^[\x85\x96\x97\xb9]$/) >= MIN_CYRILLIC_SHARE;

/** The likeliest encoding of text that is not Unicode. It works from a few characters on, as in a file's name. */
export function legacyEncodingOf(bytes: Uint8Array): string {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 1);
  const sample = Buffer.from(bytes.subarray(start, start + SAMPLE_BYTES)).toString("latin1");
  const runs = sample.match(/[\x80-\xff]+/g) ?? [];
  // Western text has its accents and quotation marks one or two at a time, beside plain letters.
  const western = (sample.match(/[a-z]?[\x80-\xff]+(?:[@-~](?=[\x80-\xff])[\x80-\xff]+)*[a-z]?/gi) ?? []).filter(
    (run) =>
      /^[\x80-\xff]$|^[a-z]?[\x80-\xff]{1,2}([a-z][\xc0-\xff])?[a-z]?$/i.test(run) && !/^[\x80-\xff]{2}$/.test(run),
  );
  if (western.join("").replace(/[^\x80-\xff]/g, "").length * 2 >= runs.join("").length) return "windows-1252";
  if (runs.join("").length >= MIN_BYTES_FOR_STATISTICS) {
    // Markup and English words would outvote the rest.
    const words = sample.split(/[\s<>]/).filter((word) => /[\x80-\xff]/.test(word));
    const guess = detect(Buffer.from(words.join(" "), "latin1"));
    if (guess && OTHER_SCRIPTS.test(guess)) return guess.replace(/-I$/, "").toLowerCase();
  }
  if (isCyrillic(runs)) return "windows-1251";
  if (isKorean(sample)) return "euc-kr";
  const [best] = DOUBLE_BYTE.map(({ encoding, character, common }) => ({
    encoding,
    share: shareOf(sample.match(character) ?? [], common),
  })).sort((a, b) => b.share - a.share);
  return best && best.share >= MIN_COMMON_SHARE ? best.encoding : "windows-1252";
}
