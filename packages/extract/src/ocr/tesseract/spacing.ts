/** Scripts whose characters fill a square. */
export const SQUARE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\u30fc\uff00-\uff65]`;
const BETWEEN_UNSPACED = new RegExp(
  `(?<=${UNSPACED}[\\p{P}]?) (?=\\p{P}? ?${UNSPACED})|(?<=${UNSPACED}) (?=\\p{P})`,
  "gu",
);
/** The digits of a Chinese typeface stand so far from their commas and points that the engine sees spaces. */
const WITHIN_NUMBER = /(?<=\d,) (?=\d{3}(?!\d))|(?<=\d\.) (?=\d)/g;

/** The engine makes a word of nearly every Chinese character. */
export function joinWords(words: string[], isChinesePage: boolean): string {
  const text = words.join(" ").replace(BETWEEN_UNSPACED, "");
  return isChinesePage ? text.replace(WITHIN_NUMBER, "") : text;
}
