import type { Matrix } from "./matrix.ts";

/** What pdf.js tells of a font. */
export interface PdfjsFont {
  name?: string;
  loadedName?: string;
  fontMatrix?: Matrix;
  vertical?: boolean;
  isType3Font?: boolean;
  widths?: Record<number, number>;
  /** Glyph names by code. */
  differences?: ReadonlyMap<number, string>;
  /** The embedded program, rewritten as OpenType. */
  data?: Uint8Array;
}

export interface Font {
  name: string;
  bold: boolean;
  italic: boolean;
  monospaced: boolean;
  vertical: boolean;
  isType3: boolean;
  /** It has no letters, whatever its character map says. */
  isDingbats: boolean;
  /** By code, the characters that pdf.js gets wrong. */
  corrections: ReadonlyMap<number, string>;
  /** From a glyph's width to its advance at size 1. */
  widthScale: number;
  /** The true size of the letters at size 1. */
  em: number;
}

const BOLD_NAME =
  /bold|black|heavy|demi(?!light)|-medi(ital)?$|[-,.](bd|blk|sb|hv)|^(cm|sf|ec|cs)(ss)?bx|^cm(mi)?b\d|^sf(sx|rb)\d|W[6-9]\b/i;
const BOLD_SUFFIX = /(Bd|Blk|[.,-]BI?$|^Lin(Libertine|Biolinum)[TO]?[BZ]I?$|-[6-9]00)/;
const ITALIC_NAME = /ital|oblique|slant|kursiv|^(cm|sf|ec)(bx)?(ti|sl|mi)\d/i;
const ITALIC_SUFFIX = /(It|[.,-]B?I|^Lin(Libertine|Biolinum)[TO]?[BZ]?I)$/;
const MONOSPACED_NAME = /mono(?!type)|courier|consolas|menlo|monaco|^(cm|sf|ec|tx|t1x)[it]?tt|nimbusmon/i;
/** Digits are equally wide in most fonts, so a subset must have more glyphs than those to tell. */
const MIN_FIXED_GLYPHS = 20;
/** The mean advance of a Latin letter, in ems. */
const MEAN_ADVANCE = 0.55;
/** Semibold and heavier, in OpenType's weight classes. */
const BOLD_WEIGHT = 600;

export function describeFont(font: PdfjsFont): Font {
  const name = decodeName(font.name ?? "").replace(/^[A-Z]{6}\+|-(Identity|GBK-EUC|UniGB-\w+)-[HV]$/g, "");
  const widthScale = font.fontMatrix?.[0] ?? 0.001;
  const widths = Object.values(font.widths ?? {}).filter((width) => width > 0);
  const em = font.isType3Font ? type3Em(widths, widthScale) : 1;
  const declared = declaredStyle(font.data);
  return {
    name,
    bold: BOLD_NAME.test(name) || BOLD_SUFFIX.test(name) || declared.bold,
    italic: ITALIC_NAME.test(name) || ITALIC_SUFFIX.test(name) || declared.italic,
    monospaced: MONOSPACED_NAME.test(name) || hasFixedWidth(widths, widthScale / em),
    vertical: font.vertical === true,
    isType3: font.isType3Font === true,
    isDingbats: /^w(?:ing|eb)dings/i.test(name),
    corrections: suffixedGlyphs(font),
    widthScale,
    em,
  };
}

/** Printer drivers name "F" `G46`. Given a suffix, as in `G46._`, pdf.js makes another letter of it. */
function suffixedGlyphs({ differences }: PdfjsFont): Map<number, string> {
  const characters = new Map<number, string>();
  for (const [code, name] of differences?.entries() ?? []) {
    const hex = /^G([2-7][\dA-F])\./.exec(name)?.[1];
    if (hex) characters.set(code, String.fromCharCode(Number.parseInt(hex, 16)));
  }
  return characters;
}

/** In ems, as on a typewriter. Chinese fonts are fixed too, but at one em or at half of one. */
const FIXED_ADVANCE = { min: 0.51, max: 0.7 };
/** As a share of the width: files round their widths. */
const WIDTH_TOLERANCE = 0.01;

function hasFixedWidth(widths: number[], scale: number): boolean {
  const [first = 0] = widths;
  const advance = Math.abs(first * scale);
  const isUniform =
    widths.length >= MIN_FIXED_GLYPHS && widths.every((width) => Math.abs(width - first) < WIDTH_TOLERANCE * first);
  return isUniform && advance > FIXED_ADVANCE.min && advance < FIXED_ADVANCE.max;
}

/** Chinese names arrive as their raw bytes. */
function decodeName(name: string): string {
  if (!/[\x80-\xff]/.test(name)) return name;
  for (const encoding of ["utf-8", "gbk"]) {
    const decoded = new TextDecoder(encoding).decode(Buffer.from(name, "latin1"));
    if (!decoded.includes("\ufffd")) return decoded;
  }
  return name;
}

/** Printer drivers name their fonts F1, F2, ...; the font program still knows its style. */
function declaredStyle(data: Uint8Array | undefined): Pick<Font, "bold" | "italic"> {
  const style = { bold: false, italic: false };
  if (!data || data.length < 12) return style;
  const file = Buffer.from(data.buffer, data.byteOffset, data.length);
  const directoryEnd = Math.min(12 + 16 * file.readUInt16BE(4), file.length);
  for (let entry = 12; entry + 16 <= directoryEnd; entry += 16) {
    const table = file.subarray(file.readUInt32BE(entry + 8));
    const tag = file.toString("latin1", entry, entry + 4);
    // The style bits of the `head` table are no use: some subsetters set bold in every font.
    if (tag === "OS/2" && table.length >= 64) {
      return { bold: table.readUInt16BE(4) >= BOLD_WEIGHT, italic: (table.readUInt16BE(62) & 1) !== 0 };
    }
  }
  return style;
}

/** In nominal sizes: wide, since a subset may hold only narrow or only broad glyphs. */
const PLAUSIBLE_EM = { min: 0.4, max: 2.5 };

/** A Type 3 font may be drawn at any scale, so its nominal size is believed only if its widths agree. */
function type3Em(widths: number[], widthScale: number): number {
  if (widths.length === 0) return 1;
  const mean = widths.reduce((sum, width) => sum + width, 0) / widths.length;
  const em = (mean * Math.abs(widthScale)) / MEAN_ADVANCE;
  return em > PLAUSIBLE_EM.min && em < PLAUSIBLE_EM.max ? 1 : em;
}
