const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const NUMBER = String.raw`(?:(?<![\p{L}\d])\.)?\d+(?:[.,]\d+)*`;
const WORD = String.raw`[[\p{L}\p{M}]--${UNSPACED}]+`;
/** Punctuation that changes the meaning: a minus is one, a hyphen is not. */
const SIGN = String.raw`[%<>≤≥≠☐☑☒✓✗]|(?<![a-z\d%\)])-(?=\d)`;
const UNIT = new RegExp([NUMBER, WORD, UNSPACED, SIGN].join("|"), "gv");
const ELLIPSIS = /\[?(?:\.{3,}|…+)\]?/;

/** What is left of a text without its case, spacing, punctuation and table rules; a space stands around each unit. */
export function wording(text: string): string {
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\u00ad\u200b-\u200d]/g, "")
    .replace(/\\n|[|$€£¥]/g, " ")
    .replace(/[−–]/g, "-");
  return ` ${(plain.match(UNIT) ?? []).join(" ")} `;
}

/**
 * Whether the quotation's words and figures stand in the text, whole and in order. An ellipsis may skip some.
 * "77,866" is not in "177,866", nor "lawful" in "unlawful".
 */
export function isQuoted(quote: string, text: string): boolean {
  const pieces = quote
    .split(ELLIPSIS)
    .map(wording)
    .filter((piece) => piece.trim());
  if (pieces.length === 0) return text.includes(quote);
  const source = wording(text);
  let position = 0;
  return pieces.every((piece) => {
    const found = source.indexOf(piece, position);
    position = found + piece.length - 1;
    return found >= 0;
  });
}

/** A table is quoted truly by a row's label and some of that row's cells, in order, as a reader would cite it. */
export function isQuotedFromRow(quote: string, row: string): boolean {
  const [label = "", ...cells] = row
    .split(" | ")
    .map((cell) => wording(cell).trim())
    .filter(Boolean);
  const quoted = wording(quote);
  if (!label || !quoted.startsWith(` ${label} `)) return false;
  let rest = quoted.slice(label.length + 2);
  for (const cell of cells) if (rest.startsWith(`${cell} `)) rest = rest.slice(cell.length + 1);
  return rest === "";
}
